// Sends each call as one message. Half of a surrogate pair would make it unreadable, and leave the call unanswered.
Object.defineProperty(window.__TAURI_INTERNALS__, "postMessage", {
  value: (call) => {
    const message = { ...call, options: { customProtocolIpcBlocked: true }, __TAURI_INVOKE_KEY__: __INVOKE_KEY__ };
    window.ipc.postMessage(JSON.stringify(message, (_, part) => part?.toWellFormed?.() ?? part));
  },
});
