// dsh stores a shrunken JPEG of what is pasted. The engine is handed the bytes as they came.

/** @import { Context, ImageInput, ImageRef } from './dsh.js' */
/** @import { Plugin } from './index.js' */
import { wrap } from './wrap.js'

/**
 * Images on their way to a vision model of dsh, which pass through the same methods.
 * @type {WeakSet<Uint8Array>}
 */
export const ownUploads = new WeakSet()

/**
 * @param {Context} ctx
 * @param {Plugin} plugin
 */
export function keepOriginals(ctx, { engine, offer }) {
  /**
   * @param {ImageInput} input
   * @param {ImageRef} ref
   */
  async function keep({ data }, { attachmentId }) {
    if (ownUploads.has(data) || !(await offer.current()).admitsImages) return
    const original = { attachment: attachmentId, data: Buffer.from(data).toString('base64') }
    await engine.call('keep', original).catch(() => {}) // then dsh's copy is read
  }

  wrap(ctx, ctx.attachments, 'saveImage', (save) => async (input) => {
    const ref = await save(input)
    await keep(input, ref)
    return ref
  })
  wrap(ctx, ctx.attachments, 'saveImages', (save) => async (inputs) => {
    const refs = await save(inputs)
    await Promise.all(refs.map((ref, index) => keep(inputs[index], ref)))
    return refs
  })
}
