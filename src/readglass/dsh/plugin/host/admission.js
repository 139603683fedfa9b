// dsh refuses an image unless the model claims to take images, so text-only models claim it.

/** @import { Context, ModelInfo, Route, Services } from './dsh.js' */
/** @import { Plugin } from './index.js' */
import { unproxied, wrap } from './wrap.js'

/** @param {ModelInfo} info */
export function isTextOnly(info) {
  return info.inputModalities?.includes('image') === false
}

/**
 * What a model really takes, whatever this plugin or another claims for it.
 * @param {Services['llm']} llm
 * @param {Route & { signal?: AbortSignal }} route
 * @returns {Promise<ModelInfo>}
 */
export function realInfo(llm, { provider, model, signal }) {
  const service = unproxied(llm)
  return Object.getPrototypeOf(service).resolveModelInfo.call(service, provider, model, signal)
}

/**
 * @param {Context} ctx
 * @param {Plugin} plugin
 */
export function admitImages(ctx, { offer, hints }) {
  wrap(ctx, ctx.llm, 'resolveModelInfo', (original) => async (provider, model, signal) => {
    const info = await original(provider, model, signal)
    hints.modelIsTextOnly = isTextOnly(info)
    if (!isTextOnly(info) || !(await offer.current()).admitsImages) return info
    return { ...info, inputModalities: [...(info.inputModalities ?? []), 'image'] }
  })
}
