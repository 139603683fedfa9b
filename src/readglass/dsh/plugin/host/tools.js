// Registers the engine's tools and prompt section, and follows the settings.

/** @import { Context, Tool, ToolSchema } from './dsh.js' */
/** @import { Plugin } from './index.js' */
/** @import { Terms } from './offer.js' */
import { helpersOf } from './helpers.js'

/**
 * @param {Context} ctx
 * @param {Plugin} plugin
 */
export function offerTools(ctx, { engine, offer, features }) {
  /** @type {Terms | undefined} */
  let registered
  /** @type {(() => void)[]} */
  let withdrawals = []
  let prompt = ''

  /**
   * @param {ToolSchema} schema
   * @returns {Tool}
   */
  const toolOf = (schema) => ({
    ...schema,
    output: { schema: { type: 'string' }, render: (_args, text) => [{ type: 'text', text }] },
    isConcurrencySafe: () => true,
    async execute(args, { agent, signal }) {
      const provider = agent.session.requestHeader()?.config.provider ?? null
      const cwd = await ctx.workingDirectory.ensure(agent, signal)
      const call = { name: schema.name, arguments: args, provider, cwd }
      return engine.call('tool', call, { signal, helpers: helpersOf(ctx) })
    },
  })

  /**
   * @param {ToolSchema} schema
   * @returns {() => void}
   */
  function register(schema) {
    const feature = `tool ${schema.name}`
    try {
      if (!ctx.tools.get(schema.name)) return ctx.tools.register(toolOf(schema))
      features.lose(feature, 'another plugin has taken the name; try `readglass import`')
    } catch (error) {
      features.lose(feature, error)
    }
    return () => features.regain(feature)
  }

  async function follow() {
    const terms = await offer.current()
    if (terms === registered) return
    for (const withdraw of withdrawals) withdraw()
    withdrawals = terms.tools.map(register)
    prompt = terms.prompt
    registered = terms
  }

  ctx.systemPrompt.section({
    name: 'readglass',
    order: 4000,
    interpolate: false,
    text: () => prompt,
  })

  // dsh has already listed the tools when it calls this, so after a change it must list again.
  // That makes even the first request wait for the engine's terms.
  ctx.on(
    'system-prompt/assemble',
    async (_assembly, context, next) => {
      const listed = registered
      await follow()
      return listed === registered ? next() : ctx.systemPrompt.assemble(context)
    },
    true,
  )
  // Taking a name only after the other plugins have loaded cannot make one of them fail.
  ctx
    .get('loader')
    ?.await()
    .then(follow)
    .catch((error) => features.lose('tools', error))
}
