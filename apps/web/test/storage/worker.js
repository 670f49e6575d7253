import { createVm } from './tazza.js';

onmessage = async ({ data: { args, ...options } }) => {
  let output = '';
  const stdout = { write: (bytes) => (output += new TextDecoder().decode(bytes)) };
  await (await createVm({ ...options, stdout, stderr: stdout })).run('Keeper', args);
  postMessage(output);
};
