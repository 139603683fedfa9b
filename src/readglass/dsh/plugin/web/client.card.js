// The settings card. It edits readglass's own settings file, which every front end reads.
window.__ModuleLoader__.load({
  id: 'readglass',
  chunk: 'client.card.js',
  /** @returns {Parts['./client.card.js']} */
  factory(require) {
    const { createElement: h, useEffect, useState } = require('react')

    return ({ call, icon, term }, Form) => {
      /**
       * @param {Translate} t
       * @param {Check[]} checks
       */
      const checkList = (t, checks) =>
        checks.length > 0 &&
        h(
          'ul',
          { className: 'rg-checks' },
          checks.map(({ name, status, detail }) =>
            h(
              'li',
              { key: name + detail, 'data-status': status },
              icon(status),
              h('b', null, term(t, name)),
              h('span', null, detail),
            ),
          ),
        )

      return function SettingsCard({ t }) {
        const [card, setCard] = useState(/** @type {Card | undefined} */ (undefined))
        const [edits, setEdits] = useState(/** @type {Record<string, string>} */ ({}))
        const [lost, setLost] = useState(/** @type {Routes['lost']} */ ({}))
        const [checks, setChecks] = useState(/** @type {Check[]} */ ([]))
        const [status, setStatus] = useState('')
        const [error, setError] = useState('')
        const changed = Object.keys(edits).length > 0
        const busy = status === 'saving' || status === 'testing'

        useEffect(() => {
          call('card')
            .then(setCard, ({ message }) => setError(message))
            .then(() => call('lost'))
            .then(setLost, () => {})
        }, [])

        /**
         * @param {string} during
         * @param {string} after
         * @param {() => Promise<void>} work
         */
        async function act(during, after, work) {
          setError('')
          setChecks([])
          setStatus(during)
          try {
            await work()
            setStatus(after)
          } catch (failure) {
            setStatus('')
            setError(/** @type {Error} */ (failure).message)
          }
        }

        async function save() {
          if (changed) setCard(await call('save', { changes: edits }))
          setEdits({})
        }

        /** @type {FormProps['edit']} */
        function edit(changes) {
          setStatus('')
          const all = Object.entries({ ...edits, ...changes })
          // A new provider starts afresh, so then even an unchanged value has to be sent.
          const afresh = all.some(([name, to]) => name === 'provider' && to !== card?.values[name])
          setEdits(
            Object.fromEntries(all.filter(([name, to]) => afresh || to !== card?.values[name])),
          )
        }

        /** @type {FormProps['clear']} */
        const clear = (originals) =>
          act('saving', 'cleared', async () => setCard(await call('clear', { originals })))

        const test = () =>
          act('testing', '', async () => {
            await save()
            setChecks(await call('test'))
          })

        const problems = Object.entries(lost).map(
          ([name, detail]) => /** @type {Check} */ ({ name, status: 'warn', detail }),
        )
        return h(
          'form',
          {
            className: 'rg-card',
            'data-readglass': 'card',
            /** @param {{ preventDefault(): void }} event */
            onSubmit(event) {
              event.preventDefault()
              act('saving', 'saved', save)
            },
          },
          checkList(t, problems),
          card && !card.error && h(Form, { t, card, edits, edit, clear }),
          card &&
            h(
              'footer',
              null,
              h('button', { type: 'submit', disabled: busy || !changed }, t('save')),
              h(
                'button',
                { type: 'button', disabled: busy, onClick: test },
                t(changed ? 'saveAndTest' : 'test'),
              ),
              h('span', { role: 'status' }, busy && icon('spinner'), status && t(status)),
            ),
          (error || card?.error) && h('p', { role: 'alert' }, error || card?.error),
          checkList(t, checks),
          card && h('small', null, t('file', { path: card.path })),
        )
      }
    }
  },
})
