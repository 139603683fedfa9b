// dsh has no event for admitting or saving an image, so two of its methods are replaced.

/** @import { Context } from './dsh.js' */

/**
 * The service itself: `ctx.llm` and its like are proxies.
 * @template {object} Service
 * @param {Service} service
 * @returns {Service}
 */
export function unproxied(service) {
  return Object(service)[Symbol.for('cordis.original')]
}

/**
 * Replaces one method of a service for as long as `ctx` lives.
 * @template {string} Name
 * @template {Record<Name, Function>} Service
 * @param {Context} ctx
 * @param {Service} service
 * @param {Name} name
 * @param {(original: Service[Name]) => Service[Name]} decorate
 */
export function wrap(ctx, service, name, decorate) {
  const target = unproxied(service)
  const previous = target?.[name]
  if (typeof previous !== 'function') throw new Error(`this dsh has no method ${name}`)
  ctx.effect(() => {
    const original = previous.bind(target)
    let active = decorate(original)
    const wrapper = (/** @type {unknown[]} */ ...args) => active(...args)
    Reflect.set(target, name, wrapper)
    return () => {
      // Another plugin may have wrapped the wrapper since; then it has to stay, doing nothing.
      active = original
      if (Object.is(target[name], wrapper)) Reflect.set(target, name, previous)
    }
  })
}
