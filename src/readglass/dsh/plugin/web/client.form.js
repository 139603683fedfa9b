// The fields of the settings card.
window.__ModuleLoader__.load({
  id: 'readglass',
  chunk: 'client.form.js',
  /** @returns {Parts['./client.form.js']} */
  factory(require) {
    const { createElement: h, Fragment, useId, useState } = require('react')
    const CUSTOM = 'custom'
    const MEGABYTE = 1e6
    const OF_ONE_PROVIDER = ['base_url', 'model', 'api', 'fallback_models', 'api_key']

    /** @typedef {{ target: { value: string } }} Change */

    /**
     * @param {string} value
     * @param {string} label
     */
    const option = (value, label = value) => h('option', { key: value, value }, label)

    /** @param {Card['values']} values */
    const choiceOf = ({ provider, base_url }) => provider || (base_url ? CUSTOM : '')

    return () =>
      function SettingsForm({ t, card, edits, edit, clear }) {
        const prefix = useId()
        const values = { ...card.values, ...edits }
        const [wantsCustom, setWantsCustom] = useState(false)
        const choice = choiceOf(values) || (wantsCustom ? CUSTOM : '')
        const provider = card.providers.find(({ id }) => id === choice)
        const hasKey = card.keyHost !== null && !edits.forget_key

        /**
         * @param {string} name
         * @param {'input' | 'select' | 'textarea'} tag
         * @param {{ hint?: string, beside?: Child, [attribute: string]: unknown }} options
         */
        function field(name, tag, { hint = t(`${name}.hint`), beside, ...attributes } = {}) {
          const id = prefix + name
          const variable = card.variables[name]
          const control = h(tag, {
            id,
            value: values[name],
            disabled: Boolean(variable),
            spellCheck: false,
            'aria-describedby': `${id}-hint`,
            onChange: (/** @type {Change} */ { target }) => edit({ [name]: target.value }),
            ...attributes,
          })
          return h(
            'div',
            { className: 'rg-field' },
            h('label', { htmlFor: id }, t(name)),
            h('small', { id: `${id}-hint` }, variable ? t('overridden', { variable }) : hint),
            h('div', null, control, beside),
          )
        }

        /**
         * @param {string} name
         * @param {string[]} choices
         */
        const select = (name, choices) =>
          field(name, 'select', {
            children: choices.map((value) => option(value, t(`${name}.${value || 'default'}`))),
          })

        /**
         * @param {string} name
         * @param {'answers' | 'originals'} shelf
         */
        const bound = (name, shelf) =>
          field(name, 'input', {
            type: 'number',
            min: 0,
            step: 'any',
            value: values[name] && Number(values[name]) / MEGABYTE,
            onChange: (/** @type {Change} */ { target: { value } }) =>
              edit({ [name]: value && String(Math.round(Number(value) * MEGABYTE)) }),
            hint: t(`${name}.hint`, card.usage[shelf]),
            beside: button(t(`${name}.clear`), () => {
              if (shelf === 'answers' || confirm(t(`${name}.sure`))) clear(shelf === 'originals')
            }),
          })

        /**
         * @param {string} label
         * @param {() => void} onClick
         */
        const button = (label, onClick) => h('button', { type: 'button', onClick }, label)

        const providerField = field('provider', 'select', {
          value: choice,
          hint: t(
            `provider.${provider?.group ?? { '': 'auto', local: 'none' }[choice] ?? CUSTOM}.hint`,
          ),
          onChange(/** @type {Change} */ { target: { value } }) {
            setWantsCustom(value === CUSTOM)
            // Coming back to the saved provider loses nothing, and a typed key follows to no other.
            const kept = value === choiceOf(card.values) ? card.values : {}
            const own = Object.fromEntries(OF_ONE_PROVIDER.map((name) => [name, kept[name] ?? '']))
            edit({ ...own, provider: value === CUSTOM ? '' : value })
          },
          children: [
            option('', t('provider.auto')),
            option('local', t('provider.none')),
            ...['dsh', 'cloud', 'local'].map((group) =>
              h(
                'optgroup',
                { key: `${group} group`, label: t(`provider.${group}`) },
                card.providers
                  .filter((each) => each.group === group)
                  .map(({ id, title }) => option(id, title)),
              ),
            ),
            option(CUSTOM, t('provider.custom')),
            // A provider that dsh no longer has must not look like another choice.
            !provider && choice.startsWith('dsh:') && option(choice),
          ],
        })

        const dshModelField = () =>
          field('model', 'select', {
            children: [
              option('', t('model.first', { model: provider?.models[0] ?? '' })),
              ...[...new Set([...(provider?.models ?? []), values.model])]
                .filter(Boolean)
                .map((model) => option(model)),
            ],
          })

        const endpointFields = () =>
          h(
            Fragment,
            null,
            field('model', 'input', {
              placeholder: provider?.models[0],
              list: `${prefix}models`,
              beside: h(
                'datalist',
                { id: `${prefix}models` },
                provider?.models.map((model) => option(model)),
              ),
            }),
            field('base_url', 'input', {
              placeholder: provider?.baseUrl ?? 'https://…/v1',
              required: choice === CUSTOM,
            }),
            choice === CUSTOM && select('api', ['', 'openai', 'anthropic']),
            field('api_key', 'input', {
              type: 'password',
              autoComplete: 'new-password',
              placeholder: hasKey ? '••••••••' : '',
              hint: hasKey ? t('api_key.saved', { host: card.keyHost ?? '' }) : undefined,
              beside: hasKey && button(t('api_key.remove'), () => edit({ forget_key: 'true' })),
            }),
          )

        return h(
          Fragment,
          null,
          providerField,
          choice.startsWith('dsh:')
            ? dshModelField()
            : choice && choice !== 'local' && endpointFields(),
          select('mode', ['both', 'auto', 'manual', 'off']),
          select('describe', ['auto', 'always', 'never']),
          field('max_tokens', 'input', { type: 'number', min: 1 }),
          field('timeout', 'input', { type: 'number', min: 0, step: 'any' }),
          bound('cache_max_bytes', 'answers'),
          h(
            'details',
            null,
            h('summary', null, t('more')),
            select('mask_secrets', ['true', 'false']),
            field('language', 'input'),
            field('default_question', 'textarea'),
            field('question_suffix', 'textarea'),
            field('guidance', 'textarea'),
            bound('originals_max_bytes', 'originals'),
          ),
        )
      }
  },
})
