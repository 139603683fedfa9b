// A call of one of the tools: the image, the question and the answer.
window.__ModuleLoader__.load({
  id: 'readglass',
  chunk: 'client.tool.js',
  /** @returns {Parts['./client.tool.js']} */
  factory(require) {
    const { createElement: h, useEffect, useState } = require('react')
    const QUESTIONS = ['question', 'prompt', 'intent', 'what']
    const SOURCES = ['source', 'attachment_id', 'file_path', 'image', 'images']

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
        return renderFactorySlot('conversation.images.content', {
          images,
          loadImage,
          align: 'start',
        })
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
        /** @param {string[]} keys */
        const first = (keys) => [keys.map((key) => args[key]).find(Boolean) ?? []].flat().join(', ')
        const question = first(QUESTIONS)
        const summary = [first(SOURCES).slice(0, 120), question].filter(Boolean).join(' · ')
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
            h('span', null, t(props.toolName === 'inspect_image' ? 'inspectImage' : 'viewImage')),
            h('span', { className: 'rg-summary' }, summary),
          ),
          open &&
            h(
              'div',
              { className: 'rg-panel' },
              section(t('image'), h(Previews, { ...props, args })),
              question && section(t('question'), h('pre', null, question)),
              phase === 'result' &&
                section(
                  t(block.isError ? 'error' : 'answer'),
                  h(Transcript, { text: answer }),
                  h(CopyButton, { t, text: answer }),
                ),
            ),
        )
      }
    }
  },
})
