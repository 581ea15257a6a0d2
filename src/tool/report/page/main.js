const report = JSON.parse(byId('data').textContent);
byId('version').textContent = `Made by physim ${report.version}`;
const player = report.replay && showReplay(report.replay, report.colours);
const charts = report.sweep && showSweep(report.sweep, report.colours);
