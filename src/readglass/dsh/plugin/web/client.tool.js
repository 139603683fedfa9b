// A call of one of the tools: the image, the question and the answer.
window.__ModuleLoader__.load({
  id: 'readglass',
  chunk: 'client.tool.js',
  /** @returns {Parts['./client.tool.js']} */
  factory(require) {
    const { createElement: h, useEffect, useState } = require('react')
    const QUESTIONS = ['question', 'prompt', 'intent', 'what', 'text', 'query', 'target']
    const SOURCES = ['source', 'attachment_id', 'file_path', 'image', 'images', 'after']
    const ACTIONS = ['find', 'diff', 'colors']

    return ({ call, icon, CopyButton, Transcript }) => {
      /** @type {View<ToolProps & { args: Record<string, unknown> }>} */
      function Previews({ t, toolName, cwd, args, loadImage, renderFactorySlot }) {
        const [previews, setPreviews] = useState(/** @type {Preview[] | undefined} */ (undefined))
        const request = JSON.stringify({ name: toolName, arguments: args, cwd })
        useEffect(() => {
          call('previews', JSON.parse(request)).then(setPreviews, () => setPreviews([]))
        }, [request])
        if (!previews) return icon('spinner')
        if (!previews.length) return t('noPreview')
        const images = previews.map((preview) => ({ preview }))
        /** @param {typeof images} images */
        const show = (images) =>
          renderFactorySlot('conversation.images.content', { images, loadImage, align: 'start' })
        // dsh crops the images of a group to squares, which is no way to compare two.
        if (args.action !== 'diff') return show(images)
        return h('div', { className: 'rg-pair' }, ...images.map((image) => show([image])))
      }

      /**
       * @param {string} label
       * @param {Child[]} content
       */
      const section = (label, ...content) => h('section', null, h('span', null, label), ...content)

      return function ToolCall(props) {
        const { t, phase, block } = props
        const [open, setOpen] = useState(false)
        const args = Object.fromEntries(
          block.args.keys().map((key) => [key, block.args.text(key) ?? block.args.value(key)]),
        )
        const inspects = props.toolName === 'inspect_image'
        const action = ACTIONS.find((name) => inspects && name === args.action)
        /** @param {string[]} keys */
        const first = (keys) =>
          [keys.map((key) => args[key]).find(Boolean) ?? []].flat().map(String)
        const title = action ? `action.${action}` : inspects ? 'inspectImage' : 'viewImage'
        const question = first(QUESTIONS).join(', ')
        const sources =
          action === 'diff'
            ? first(SOURCES)
                .map((source) => source.split(/[\\/]/).pop())
                .join(' → ')
            : first(SOURCES).join(', ')
        const summary = [sources.slice(0, 120), question].filter(Boolean).join(' · ')
        const answer = block.content?.map(({ text }) => text ?? '').join('\n') ?? ''

        return h(
          'div',
          { className: 'rg-call', 'data-readglass': 'call', 'data-error': block.isError || null },
          h(
            'button',
            {
              type: 'button',
              className: 'rg-fold',
              'aria-expanded': open,
              disabled: phase === 'preparing',
              onClick: () => setOpen(!open),
            },
            icon(phase !== 'result' ? 'spinner' : block.isError ? 'fail' : 'glass'),
            h('span', null, t(title)),
            h('span', { className: 'rg-summary' }, summary),
          ),
          open &&
            h(
              'div',
              { className: 'rg-panel' },
              section(
                t(action === 'diff' ? 'beforeAndAfter' : 'image'),
                h(Previews, { ...props, args }),
              ),
              question && section(t(inspects ? 'sought' : 'question'), h('pre', null, question)),
              phase === 'result' &&
                section(
                  t(block.isError ? 'error' : inspects ? 'result' : 'answer'),
                  h(Transcript, { text: answer }),
                  h(CopyButton, { t, text: answer }),
                ),
            ),
        )
      }
    }
  },
})
