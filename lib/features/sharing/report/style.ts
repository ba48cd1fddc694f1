/** The colours of app/globals.css, light and dark. A test keeps them the same. */
export const COLOURS = {
  page: ['#ffffff', '#121317'],
  panel: ['#f7f8fa', '#181a1f'],
  hover: ['#eff0f4', '#22242b'],
  line: ['#e4e6eb', '#282b33'],
  ink: ['#1a1c22', '#e7e9ee'],
  muted: ['#5b6170', '#9da3b2'],
  accent: ['#4353d9', '#94a0ff'],
  bad: ['#c42b32', '#ff858a'],
  'bad-soft': ['#fdf0f0', '#321b1e'],
  warn: ['#8f5a00', '#ecb84f'],
  'warn-soft': ['#fdf5e1', '#2e2513'],
  good: ['#17753f', '#62d08f'],
  'good-soft': ['#eaf8ef', '#15291d'],
  'bad-fill': ['#e5484d', '#f2555a'],
  'quiet-fill': ['#b9bfcc', '#555b6a'],
  'accent-fill': ['#7482ee', '#7482ee'],
};

const theme = (index: 0 | 1): string =>
  Object.entries(COLOURS)
    .map(([name, values]) => `--${name}:${values[index]}`)
    .join(';');

export const STYLE = `
:root{${theme(0)};color-scheme:light}
@media screen and (prefers-color-scheme:dark){:root{${theme(1)};color-scheme:dark}}
*{box-sizing:border-box;margin:0}
body{max-width:980px;margin:0 auto;padding:48px 24px;background:var(--page);color:var(--ink);
  font:14px/22px "Inter Variable",Inter,system-ui,sans-serif;overflow-wrap:anywhere;-webkit-font-smoothing:antialiased}
h1{font-size:26px;line-height:34px;font-weight:650;letter-spacing:-.02em}
h2{font-size:19px;line-height:28px;font-weight:620;letter-spacing:-.01em}
h3{margin-top:28px;font-size:15px;font-weight:600}
h4,article h3{margin:0;font-size:14px;font-weight:600}
small{margin-left:6px;font-size:12px;font-weight:400;color:var(--muted)}
p{margin-top:8px}
a{color:inherit;text-decoration:none}
a:hover{text-decoration:underline}
code,pre{font:12px/18px "JetBrains Mono Variable","JetBrains Mono",ui-monospace,Menlo,Consolas,monospace;font-variant-ligatures:none}
code{padding:1px 4px;border-radius:4px;background:var(--hover)}
section,footer{margin-top:44px;padding-top:28px;border-top:1px solid var(--line)}
.lead{margin-top:4px;font-size:15px;line-height:24px}
.note{font-size:12.5px;line-height:19px;color:var(--muted)}
.caution{padding:6px 12px;border-radius:6px;background:var(--warn-soft);color:var(--warn);font-size:13px}
.own p,.own li{white-space:pre-line}
.own ul{margin-top:8px;padding-left:20px}
.summary{margin-top:24px;padding-left:16px;border-left:3px solid var(--accent-fill);font-size:15px;line-height:24px}
.figures{display:flex;flex-wrap:wrap;margin-top:24px;border:1px solid var(--line);border-radius:8px;background:var(--panel)}
.figures div{flex:1 0 120px;padding:14px 18px}
.figures dt{font-size:12px;color:var(--muted)}
.figures dd{font-size:22px;line-height:30px;font-weight:600}
.answers{display:grid;grid-template-columns:256px 1fr;gap:12px 20px;margin-top:24px}
.answers dt{font-weight:600;color:var(--accent)}
.table{margin-top:14px;border:1px solid var(--line);border-radius:8px;overflow-x:auto}
.wide{min-width:600px}
table{width:100%;border-collapse:collapse;font-size:13px;line-height:20px;font-variant-numeric:tabular-nums}
th,td{padding:7px 12px;text-align:left;vertical-align:top}
th{background:var(--panel);color:var(--muted);font-size:12px;font-weight:500;white-space:nowrap}
td{border-top:1px solid var(--line)}
td.text{min-width:130px}
.text:has(>code:only-child){min-width:200px}
td .note{margin:0}
.figure{text-align:right;white-space:nowrap}
.child{padding-left:16px}
b{font-weight:600}
.word{white-space:nowrap}
.share,.interval{display:inline-block;width:44px}
.interval{width:76px}
.bad{color:var(--bad)}.warn{color:var(--warn)}.good{color:var(--good)}.quiet{color:var(--muted)}
.badge{padding:1px 7px;border-radius:10px;background:var(--hover);font-size:12px;font-weight:500;white-space:nowrap}
.badge.bad{background:var(--bad-soft)}.badge.warn{background:var(--warn-soft)}.badge.good{background:var(--good-soft)}
.bar{width:96px;height:12px;overflow:visible;vertical-align:-1px;fill:var(--ink)}
.track{fill:var(--hover)}.fill-bad{fill:var(--bad-fill)}.fill-quiet{fill:var(--quiet-fill)}.fill-accent{fill:var(--accent-fill)}
article{margin-top:14px;padding:0 16px 14px;border:1px solid var(--line);border-radius:8px;overflow:hidden}
article header{margin:0 -16px 10px;padding:10px 16px;border-bottom:1px solid var(--line);background:var(--panel)}
article p{margin-top:2px}
.quote{display:grid;grid-template-columns:92px minmax(0,1fr);gap:8px;margin-top:8px}
.quote span{padding-top:5px;font-size:12px;color:var(--muted)}
pre{padding:7px 10px;border-radius:6px;background:var(--panel);white-space:pre-wrap}
@media screen and (max-width:640px){body{padding:24px 16px}.answers,.quote{grid-template-columns:minmax(0,1fr);gap:2px}.answers dd{margin-bottom:10px}
  .bar{display:none}th,td{padding:7px 8px}table:not(.wide){table-layout:fixed}table:not(.wide) th{white-space:normal}table:not(.wide) .text{min-width:0}.wide td.text{min-width:170px}}
@page{margin:16mm}
@media print{body{max-width:none;padding:0;zoom:.85;print-color-adjust:exact;-webkit-print-color-adjust:exact}
  article,tr,.figures{break-inside:avoid}h2,h3,.lead{break-after:avoid}.table{overflow:visible}}
`;
