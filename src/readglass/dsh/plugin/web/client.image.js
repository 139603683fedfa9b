// A pasted image: dsh's own thumbnail, and under it what the model was told.
window.__ModuleLoader__.load({
  id: 'readglass',
  chunk: 'client.image.js',
  /** @returns {Parts['./client.image.js']} */
  factory(require) {
    const { createElement: h, Fragment, useState } = require('react')

    return ({ icon, term, CopyButton, Transcript }, useNotes) => {
      /** @type {View<{ t: Translate, notes: Note[], compact: boolean }>} */
      function Told({ t, notes, compact }) {
        const [open, setOpen] = useState(false)
        const readers = new Set([
          ...(notes.some((note) => note.local) ? [t('thisMachine')] : []),
          ...notes.flatMap((note) => note.model ?? []),
        ])
        const who = [...readers].join(' + ')
        const seconds = notes.findLast((note) => note.seconds)?.seconds
        const time = seconds ? t('seconds', { n: seconds.toFixed(seconds < 0.1 ? 2 : 1) }) : ''
        const masked = [...new Set(notes.flatMap((note) => note.masked ?? []))]
        const what = masked.map((kind) => term(t, kind)).join(', ')
        const { trouble } = notes[notes.length - 1]
        const text = [...new Set(notes.map((note) => note.text))].join('\n\n')

        const toggle = h(
          'button',
          {
            type: 'button',
            className: 'rg-fold',
            'aria-expanded': open,
            'aria-label': t('told'),
            title: compact ? t('told') : undefined,
            onClick: () => setOpen(!open),
          },
          icon(trouble ? 'warn' : masked.length ? 'masked' : 'glass'),
          h('span', null, t(compact && !open ? 'toldShort' : 'told')),
          icon('chevron'),
        )
        if (!open) return toggle
        const facts = [who ? t('readBy', { who }) : t('notRead'), time].filter(Boolean)
        return h(
          Fragment,
          null,
          toggle,
          h(
            'div',
            { className: 'rg-panel', 'data-readglass': 'told' },
            h('header', null, h('span', null, facts.join(' · ')), h(CopyButton, { t, text })),
            masked.length > 0 && h('p', null, icon('masked'), t('masked', { what })),
            trouble && h('p', null, icon('warn'), trouble),
            h(Transcript, { text }),
          ),
        )
      }

      /**
       * dsh gives its copy the same id again, so the engine still reads the original.
       * @param {ImageProps} props
       * @param {Attachment} attachment
       */
      async function putBack({ loadImage, conversation, sessionId, inputActions }, attachment) {
        const bytes = await (await fetch(await loadImage(attachment))).blob()
        const file = new File([bytes], attachment.name ?? 'image', { type: attachment.mediaType })
        const drafts = conversation.createDrafts(sessionId, [file])
        if (!inputActions?.addAttachments(drafts.map(({ id }) => id))) {
          conversation.releaseDraftAttachments(drafts)
        }
      }

      return function PastedImage(props) {
        const { t, images, loadImage, align, compact, sessionId, useSession } = props
        const { attachment } = images[0] // absent while the message is on its way
        const running = useSession((session) => session.running)
        const feed = useNotes(sessionId, running)
        const id = attachment?.attachmentId
        const notes = feed?.notes.filter((note) => id && note.attachment === id) ?? []
        const reading = running && id && !notes.length && feed?.reading.includes(id)

        return h(
          'div',
          { className: 'rg-image', 'data-readglass': 'image' },
          h(
            'div',
            { className: 'rg-thumbnail' },
            props.renderFactorySlot('conversation.images.content', {
              images,
              loadImage,
              align,
              compact,
            }),
            attachment &&
              props.inputActions &&
              h(
                'button',
                {
                  type: 'button',
                  className: 'rg-put-back',
                  title: t('putBack'),
                  'aria-label': t('putBack'),
                  onClick: () => putBack(props, attachment),
                },
                icon('reuse'),
              ),
          ),
          reading &&
            h(
              'span',
              { className: 'rg-fold', role: 'status' },
              icon('spinner'),
              t(compact ? 'readingShort' : 'reading'),
            ),
          notes.length > 0 && h(Told, { t, notes, compact }),
        )
      }
    }
  },
})
