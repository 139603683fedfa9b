// Joins dsh to the readglass engine. Every decision about images, prompts and retries is the
// engine's; these modules only carry its questions and answers.

/** @import { Context } from './dsh.js' */
import { admitImages } from './admission.js'
import { bridgeImages } from './bridge.js'
import { Engine } from './engine.js'
import { Features } from './features.js'
import { Offer } from './offer.js'
import { keepOriginals } from './originals.js'
import { Progress } from './progress.js'
import { serveWebUi } from './routes.js'
import { offerTools } from './tools.js'

/**
 * @typedef {object} Plugin
 * @property {Engine} engine
 * @property {Offer} offer
 * @property {Features} features
 * @property {Progress} progress
 * @property {{ modelIsTextOnly: boolean }} hints Of the model that dsh last looked up, as it does
 *   just before it saves an image. A wrong hint costs only time.
 */

export const name = 'readglass'

/** @param {Context} ctx */
export function apply(ctx) {
  const features = new Features(ctx)
  try {
    startFeatures(ctx, features)
  } catch (error) {
    features.lose('every feature', error)
  }
}

/**
 * @param {Context} ctx
 * @param {Features} features
 */
function startFeatures(ctx, features) {
  const engine = new Engine(ctx, features)
  const offer = new Offer(engine, features)
  const hints = { modelIsTextOnly: false }
  const plugin = { engine, offer, features, hints, progress: new Progress() }
  offer.current() // starts the engine while dsh is still starting

  features.start('reading pasted images', ['llm', 'sessions'], (scope) => {
    bridgeImages(scope, plugin)
    admitImages(scope, plugin)
  })
  features.start('full-size originals', ['attachments'], (scope) => keepOriginals(scope, plugin))
  features.start('long screenshots', ['attachments'], ({ attachments }) => {
    const limit = attachments.imageLimits.maxImageDimension
    if (limit <= 8192) {
      throw new Error(`your row attachment-local allows ${limit} px; set its maxImageDimension`)
    }
  })
  features.start('tools', ['tools', 'systemPrompt', 'fs', 'workingDirectory'], (scope) =>
    offerTools(scope, plugin),
  )
  // Only a profile that has a page can miss the Web UI.
  ctx.inject(['clientModules'], (web) =>
    features.start('Web UI', ['connection'], (scope) => serveWebUi(scope, plugin), web),
  )
}
