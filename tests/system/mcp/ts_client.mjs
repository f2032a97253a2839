// The TypeScript SDK's client, with a call timeout that progress does not extend.
// Prints a JSON line for each result of asking, and then waiting, until there is an answer.
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";

const [command, timeout] = process.argv.slice(2);
const client = new Client({ name: "typescript", version: "1" });
await client.connect(new StdioClientTransport({ command, env: process.env }));
console.log(JSON.stringify((await client.listTools()).tools.map((tool) => tool.name)));

let call = { name: "hwip_ask", arguments: { title: "Deploy?", actions: '["Go", "Hold"]' } };
for (let pending = true; pending; ) {
  let beats = 0;
  const options = { timeout: Number(timeout), onprogress: () => beats++ };
  const result = await client.callTool(call, undefined, options).then(
    (reply) => JSON.parse(reply.content[0].text),
    (error) => ({ gaveUp: error.code }),
  );
  console.log(JSON.stringify({ ...result, beats }));
  pending = result.pending || result.gaveUp;
  if (result.pending) call = { name: "hwip_ask_wait", arguments: { askId: result.askId } };
}
await client.close();
