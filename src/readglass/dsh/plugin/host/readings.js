// Asks the engine about the images of one request that have no note yet, or an unfinished one.

/** @import { Context, ConversationRequest, Session } from './dsh.js' */
/** @import { Plugin } from './index.js' */
/** @import { Image, Note } from './notes.js' */
import { messageOf } from './features.js'
import { helpersOf } from './helpers.js'
import { imagesIn, keyOf, NotesByImage, notesIn, textOf } from './notes.js'

/**
 * Images that the engine has asked not to be asked about until a time, or a change of settings.
 * @type {Map<string, { until: number, settings: string | undefined }>}
 */
const resting = new Map()

/**
 * Reads them side by side, and adds their notes in the order of the images.
 * @param {Context} ctx
 * @param {Plugin} plugin
 * @param {Session} session
 * @param {ConversationRequest} request
 * @param {(note: Note) => void} add
 */
export async function addReadings(ctx, plugin, session, request, add) {
  const notes = new NotesByImage(notesIn(request.messages))
  const distinct = new Map(imagesIn(request.messages).map((image) => [keyOf(image), image]))
  const due = [...distinct.values()].filter((image) => {
    const last = notes.about(image).at(-1)
    const rest = resting.get(keyOf(image))
    const rests = rest && rest.until > Date.now() && rest.settings === plugin.offer.settingsStamp
    return !last || (last.owed && !rests)
  })
  if (!due.length) return
  const done = plugin.progress.begin(session, due)
  try {
    const reads = due.map((image) => read(ctx, plugin, request, image, notes.about(image).at(-1)))
    for (const note of await Promise.all(reads)) if (note) add(note)
  } finally {
    done()
  }
}

/**
 * @param {Context} ctx
 * @param {Plugin} plugin
 * @param {ConversationRequest} request
 * @param {Image} image
 * @param {Note | undefined} last
 * @returns {Promise<Note | undefined>} Nothing, while there is nothing to add to the last note.
 */
async function read(ctx, { engine, offer }, { messages, provider, signal }, image, last) {
  const upToImage = messages.slice(0, messages.indexOf(image.message) + 1)
  const asked = upToImage.findLast(({ source }) => source?.kind === 'user')
  const about = { message: image.message.id, attachment: image.ref.attachmentId }
  const params = { ...about, focus: asked ? textOf(asked) : '', provider, owed: last?.owed ?? null }
  const settings = offer.settingsStamp
  try {
    const { note, pause } = await engine.call('read', params, { signal, helpers: helpersOf(ctx) })
    if (pause === 0) resting.delete(keyOf(image))
    else resting.set(keyOf(image), { until: Date.now() + (pause ?? Infinity) * 1000, settings })
    return note ? { ...about, ...note } : undefined
  } catch (error) {
    signal?.throwIfAborted()
    if (last) return
    const trouble = messageOf(error)
    /** @param {string} template */
    const fill = (template) =>
      template.replace('{id}', about.attachment).replace('{cause}', () => trouble)
    const { placeholder, text } = offer.terms.unseen
    return { ...about, placeholder: fill(placeholder), text: fill(text), trouble, owed: 'reading' }
  }
}
