// Compaction drops images and their notes. One further note keeps their ids within reach.

/** @import { Context, ConversationRequest, Message, Session } from './dsh.js' */
/** @import { Plugin } from './index.js' */
/** @import { Note } from './notes.js' */
import { imagesIn, loggedMessages, notesIn } from './notes.js'

const FEATURE = 'image ids after compaction'

/**
 * Summaries that dropped no image, so that the log is searched only once for each.
 * @type {WeakSet<Message>}
 */
const imageless = new WeakSet()

/**
 * @param {Context} ctx
 * @param {Plugin} plugin
 * @param {Session} session
 * @param {Message} summary
 * @param {ConversationRequest} request
 * @returns {Promise<Note[]>} The note, unless it is there already or not needed.
 */
export async function compactionNotes(ctx, { engine, features }, session, summary, request) {
  const { messages, signal } = request
  if (imageless.has(summary) || notesIn(messages).some((note) => note.message === summary.id)) {
    return []
  }
  try {
    const attachments = [
      ...idsIn(await loggedMessages(ctx, session.id)).difference(idsIn(messages)),
    ]
    const text = attachments.length && (await engine.call('earlier', { attachments }, { signal }))
    features.regain(FEATURE)
    if (text) return [{ message: summary.id, text }]
    imageless.add(summary)
  } catch (error) {
    signal?.throwIfAborted()
    features.lose(FEATURE, error)
  }
  return []
}

/** @param {Message[]} messages */
function idsIn(messages) {
  return new Set(imagesIn(messages).map(({ ref }) => ref.attachmentId))
}
