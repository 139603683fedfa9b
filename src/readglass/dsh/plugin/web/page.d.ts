// The page loads these files as classic scripts, which cannot import each other. Each hands its
// part to dsh's module loader, and client.js passes the shared ones on as a `Kit`.

import type * as React from 'react'
import type { Note as HostNote } from '../host/notes.js'

declare global {
  interface Window {
    __ModuleLoader__: {
      load(module: { id: string; chunk?: string; factory(require: PageRequire): unknown }): void
    }
  }

  interface PageRequire {
    (name: 'react'): typeof React
    async<Name extends keyof Parts>(name: Name): Promise<Parts[Name]>
  }

  interface Parts {
    './client.kit.js': Kit
    './client.text.js': Record<'en' | 'zh', Record<string, string>>
    './client.style.js': { css: string }
    './client.notes.js': (kit: Kit) => UseNotes
    './client.image.js': (kit: Kit, useNotes: UseNotes) => View<ImageProps>
    './client.tool.js': (kit: Kit) => View<ToolProps>
    './client.form.js': (kit: Kit) => View<FormProps>
    './client.card.js': (kit: Kit, form: View<FormProps>) => View<{ t: Translate }>
  }

  interface PageContext {
    inject(services: string[], start: (scope: PageContext) => void): void
    effect(start: () => () => void): void
    conversation: Conversation
    locale: { register(namespace: string, texts: object): () => void }
    slots: {
      inject(name: string, register: () => void): void
      register(options: object, view: View<never>): void
    }
  }

  type View<Props> = (props: Props) => React.ReactNode
  type Child = React.ReactNode
  type Translate = (key: string, values?: Record<string, string | number>) => string

  interface Routes {
    notes: Notes | null
    previews: Preview[]
    lost: Record<string, string>
    card: Card
    save: Card
    clear: Card
    test: Check[]
  }

  interface Kit {
    call<Name extends keyof Routes>(route: Name, body?: object): Promise<Routes[Name]>
    icon(name: string): Child
    /** A name that the engine gave in English, translated if it is a known one. */
    term(t: Translate, words: string): string
    Transcript: View<{ text: string }>
    CopyButton: View<{ t: Translate; text: string }>
  }

  type Note = HostNote
  interface Notes {
    revision: number
    reading: string[]
    notes: Note[]
  }
  type UseNotes = (sessionId: string, running: boolean) => Notes | undefined

  interface Attachment {
    attachmentId: string
    mediaType: string
    name?: string
  }

  interface Preview {
    url: string
    name: string
    width: number
    height: number
  }

  interface Conversation {
    createDrafts(sessionId: string, files: File[]): { id: string }[]
    releaseDraftAttachments(drafts: { id: string }[]): void
  }

  interface SlotProps {
    t: Translate
    loadImage(attachment: Attachment): Promise<string>
    renderFactorySlot(name: string, props: object): Child
  }

  interface ImageProps extends SlotProps {
    images: { attachment?: Attachment }[]
    align: string
    compact: boolean
    sessionId: string
    conversation: Conversation
    inputActions?: { addAttachments(ids: string[]): boolean }
    useSession<Value>(select: (session: { running: boolean }) => Value): Value
  }

  interface ToolProps extends SlotProps {
    toolName: string
    phase: 'preparing' | 'start' | 'result'
    cwd?: string
    block: {
      args: { keys(): string[]; text(key: string): string | undefined; value(key: string): unknown }
      content?: { text?: string }[]
      isError?: boolean
    }
  }

  interface Provider {
    id: string
    title: string
    group: 'dsh' | 'cloud' | 'local'
    baseUrl?: string
    models: string[]
  }

  interface Card {
    path: string
    /** Why the settings file cannot be used, if it cannot. */
    error: string | null
    values: Record<string, string>
    /** The variable that overrides a setting. */
    variables: Record<string, string>
    providers: Provider[]
    /** The host that the saved key is for. */
    keyHost: string | null
    usage: Record<'answers' | 'originals', { size: string }>
  }

  interface Check {
    name: string
    status: 'ok' | 'warn' | 'fail'
    detail: string
  }

  interface FormProps {
    t: Translate
    card: Card
    edits: Record<string, string>
    edit(changes: Record<string, string>): void
    clear(originals: boolean): Promise<void>
  }
}
