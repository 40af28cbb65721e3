// A chat over the server's own protocol. All text goes into the page as text, and never as markup.

const element = (id) => document.getElementById(id);
let messages = [];
let running;

async function ask(path, options) {
  const key = element("key").value;
  const headers = {
    "content-type": "application/json",
    ...(key && { authorization: `Bearer ${key}` }),
  };
  const response = await fetch(`v1/${path}`, { ...options, headers });
  if (response.status === 401) element("key").hidden = false;
  if (!response.ok) throw new Error((await response.json()).error.message);
  return response;
}

async function* choicesOf(response) {
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  for (let rest = "", part = await reader.read(); !part.done; part = await reader.read()) {
    const events = (rest + part.value).split("\n\n");
    rest = events.pop();
    for (const data of events.map((event) => event.slice("data: ".length))) {
      if (data === "[DONE]") return;
      const { error, choices } = JSON.parse(data);
      if (error) throw new Error(error.message);
      yield choices[0];
    }
  }
}

function show(role, textContent) {
  const item = Object.assign(document.createElement("li"), { className: role, textContent });
  element("messages").append(item);
  return item;
}

/** A question that gets no answer goes back into the box, so nothing that was typed is lost. */
async function send(content, signal) {
  const history = messages;
  const question = { role: "user", content };
  const [asked, reply] = [show("user", content), show("assistant", "")];
  try {
    const body = JSON.stringify({ messages: [...history, question], stream: true });
    for await (const choice of choicesOf(
      await ask("chat/completions", { method: "POST", body, signal }),
    )) {
      if (choice.delta.content) reply.append(choice.delta.content);
      if (choice.finish_reason === "length")
        element("problem").textContent = "The context is full. Start a new chat.";
    }
  } catch (error) {
    if (!signal.aborted) element("problem").textContent = error.message;
    if (!reply.textContent) {
      asked.remove();
      reply.remove();
      element("text").value ||= content;
      return;
    }
  }
  history.push(question, { role: "assistant", content: reply.textContent });
}

async function submit() {
  const content = element("text").value.trim();
  if (running || !content) return;
  running = new AbortController();
  element("text").value = element("problem").textContent = "";
  element("send").textContent = "Stop";
  await send(content, running.signal);
  element("send").textContent = "Send";
  running = undefined;
}

async function showModel() {
  try {
    element("model").textContent = (await (await ask("models")).json()).data[0].id;
    element("problem").textContent = "";
  } catch (error) {
    element("problem").textContent = error.message;
  }
}

document.forms[0].addEventListener("submit", (event) => {
  event.preventDefault();
  if (running) running.abort();
  else submit();
});
element("text").addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
  event.preventDefault();
  submit();
});
element("clear").addEventListener("click", () => {
  running?.abort();
  messages = [];
  element("messages").replaceChildren();
  element("problem").textContent = "";
});
element("key").addEventListener("change", showModel);
element("text").focus();
showModel();
