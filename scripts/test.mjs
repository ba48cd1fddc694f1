import { ensureChromium } from './chromium.mjs';
import { ensureBuilt, runTool } from './setup.mjs';

ensureBuilt();
await ensureChromium();
const unit = runTool('vitest/vitest.mjs', ['run'], { stdio: 'inherit' });
const browser = runTool('@playwright/test/cli.js', ['test'], { stdio: 'inherit' });
process.exit(unit && browser ? 0 : 1);
