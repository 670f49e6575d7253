import { createVm } from 'tazza';

const [input, output, progress] = ['input', 'output', 'progress'].map((name) => document.querySelector(name));

const vm = await createVm({ onProgress: (value, max) => Object.assign(progress, { value, max }) });
const BigInteger = await vm.loadClass('java.math.BigInteger');
progress.remove();

async function update() {
  const text = input.value;
  let answer;
  try {
    const number = await new BigInteger(text);
    answer = await (await number.nextProbablePrime()).toString();
  } catch (error) {
    answer = `unknown (${error.name})`;
  }
  // Calls overlap, and a long one may end after a later one.
  if (text === input.value) output.textContent = answer;
}

input.addEventListener('input', update);
await update();
