#!/usr/bin/env node
// The command as it is published. That first line is the only one that every package manager can start on every system.
require('./tazza.js');
