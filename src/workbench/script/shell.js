// The workbench's empty panes. A `.result` fades while it is stale, and a `.ruler` has the width of a chart.

export const SHELL = `
<div class="frame">
  <header>
    <div id="heading"></div>
    <p id="status" role="status">
      <span class="working">Working…</span><span id="quality"></span>
      <span class="judging">The whole grid…</span> <span id="status-progress" aria-hidden="true"></span>
    </p>
    <div class="buttons">
      <button class="button" id="history-undo" type="button" title="Ctrl-Z">Undo</button>
      <button class="button" id="history-redo" type="button" title="Ctrl-Shift-Z">Redo</button>
      <div id="pin"></div>
      <button class="button" id="export-open" type="button" popovertarget="export-menu">Copy or download</button>
    </div>
    <div id="export-menu" popover role="dialog" aria-label="Copy or download">
      <button class="link" type="button" popovertarget="export-menu" popovertargetaction="hide">Close</button>
      <p class="note" id="export-status" role="status"></p>
      <div id="export"></div>
    </div>
  </header>
  <aside aria-label="Settings">
    <div class="search">
      <button class="button skip" type="button" data-then="results">Skip to the results</button>
      <input id="search" type="search" placeholder="Search the settings ( / )" aria-label="Search the settings">
    </div>
    <div id="controls"></div>
    <p class="note" id="search-no-match" hidden>No setting matches that.</p>
  </aside>
  <section id="results" tabindex="-1" aria-label="Results">
    <div class="alerts" role="alert">
      <div class="notice" id="offline" hidden></div>
      <div id="refusal"></div>
      <div id="notices"></div>
      <div id="failure"></div>
    </div>
    <div id="changes"></div>
    <div class="result" id="tally"></div>
    <nav id="tabs" aria-label="Views"></nav>
    <div class="columns"><div class="ruler"></div><div class="ruler"></div></div>
    <div data-tab="odds">
      <div id="pickers"></div>
      <div class="columns">
        <div class="column">
          <div class="result" id="heatmap"></div>
          <div class="result" id="story"></div>
          <div class="result" id="curves"></div>
          <div class="result" id="verdicts" tabindex="-1"></div>
        </div>
        <div class="column"><div class="result" id="cell"></div><div class="result" id="metrics"></div></div>
      </div>
    </div>
    <div data-tab="answers" class="result" id="answers" hidden></div>
    <div data-tab="strategy" class="result" id="strategy" hidden></div>
    <div data-tab="tune" id="tune" hidden>
      <div id="tune-question"></div>
      <p class="top">
        <button class="button primary" id="tune-button" type="button">Start</button>
        <progress id="tune-progress" aria-label="Progress" hidden></progress>
        <span class="note" id="tune-doing"></span>
      </p>
      <p class="note" id="tune-status" role="status"></p>
      <div id="tune-result"></div>
    </div>
  </section>
</div>`;
