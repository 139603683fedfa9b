# The dsh from PyPI packs its directory picker where the workspace controller cannot import it,
# and its page then says "Failed to load plugins". `disabled` is evaluated before the row is
# imported, so it can add a second place to look. It is always false: the row stays on.
- id: workspace-controller
  disabled: !!js |
    (globalThis.readglassPickerHook ??= process.getBuiltinModule('node:module').registerHooks({
      resolve(name, context, next) {
        try {
          return next(name, context)
        } catch (error) {
          if (name !== '@deepseek-ai/dsh-host-directory-picker') throw error
          return next(name, { ...context, parentURL: next(`${name}-browse`, context).url })
        }
      },
    }), false)
