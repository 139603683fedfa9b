// Follows a conversation's notes. All of its thumbnails share one feed, which asks again only
// while a turn is running.
window.__ModuleLoader__.load({
  id: 'readglass',
  chunk: 'client.notes.js',
  /** @returns {Parts['./client.notes.js']} */
  factory(require) {
    const { useEffect, useState } = require('react')
    const POLL_MS = 300

    return ({ call }) => {
      class Feed {
        /** @type {Notes | undefined} */
        latest
        /** @type {Set<(notes: Notes) => void>} */
        listeners = new Set()
        running = false
        #sessionId
        #wanted = false
        #following = false

        /** @param {string} sessionId */
        constructor(sessionId) {
          this.#sessionId = sessionId
        }

        async follow() {
          this.#wanted = true
          if (this.#following) return
          this.#following = true
          while (this.listeners.size && (this.#wanted || this.running)) {
            this.#wanted = false
            const body = { sessionId: this.#sessionId, after: this.latest?.revision }
            const changed = await call('notes', body).catch(() => null)
            if (changed) {
              this.latest = changed
              for (const listener of this.listeners) listener(changed)
            }
            await new Promise((resolve) => setTimeout(resolve, POLL_MS))
          }
          this.#following = false
        }
      }

      /** @type {Map<string, Feed>} */
      const feeds = new Map()

      return function useNotes(sessionId, running) {
        const [notes, setNotes] = useState(feeds.get(sessionId)?.latest)
        useEffect(() => {
          const feed = feeds.get(sessionId) ?? new Feed(sessionId)
          feeds.set(sessionId, feed)
          feed.listeners.add(setNotes)
          feed.running = running
          if (feed.latest) setNotes(feed.latest)
          feed.follow()
          return () => {
            feed.listeners.delete(setNotes)
            // React mounts again at once when only `running` has changed.
            queueMicrotask(() => feed.listeners.size || feeds.delete(sessionId))
          }
        }, [sessionId, running])
        return notes
      }
    }
  },
})
