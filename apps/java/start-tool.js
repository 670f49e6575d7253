const { dirname, join } = require('node:path');

/** Runs a command of the JDK in this process. Like a real one it uses its own library, whatever JAVA_HOME says. */
module.exports = function startTool(name) {
  let library;
  try {
    library = dirname(require.resolve('@tazza/jdk-25/package.json'));
  } catch {
    console.error('Error: the class library, @tazza/jdk-25, is missing. Install @tazza/java again.');
    process.exitCode = 1;
    return;
  }
  process.argv.splice(2, 0, `--tool=${join(library, 'home/bin', name)}`);
  require('tazza/command');
};
