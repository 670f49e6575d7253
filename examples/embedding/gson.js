// Formats JavaScript's values with Gson, and reads JSON back: node gson.js GSON.jar
import { createVm } from 'tazza';

const vm = await createVm({ classPath: process.argv[2] ?? '/usr/share/java/gson.jar' });
const GsonBuilder = vm.sync.loadClass('com.google.gson.GsonBuilder');
const gson = new GsonBuilder().setPrettyPrinting().create();
const json = gson.toJson({ name: 'tazza', sizes: [1, 2.5], id: 2n ** 60n });
console.log(json);

const JsonObject = vm.sync.loadClass('com.google.gson.JsonObject');
console.log(gson.fromJson(json, JsonObject).get('id').getAsLong());

try {
  gson.fromJson('[1]', JsonObject);
} catch (error) {
  console.log(error.name);
}
await vm.dispose();
