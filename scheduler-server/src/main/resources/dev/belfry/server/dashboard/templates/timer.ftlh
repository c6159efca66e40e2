<#assign identity = {"type": timer.type!"", "key": timer.key}, mayChange = access.canAdminister(timer.job), pending = timer.state.inProgress && timer.state != "RUNNING">
<@ui.page "Timer " + timer.key "timers" 3>
<div class="head">
  <div><a class="crumb" href="/ui/timers">← Timers</a><h1>${timer.key} <@ui.timerState timer/></h1><p><#if timer.type??>A timer of the type ${timer.type}<#else>A plain timer</#if></p></div>
  <div class="row"><#if timer.run??><a class="button" href="/ui/runs/${timer.run}">Open its run</a></#if></div>
</div>
<div class="split">
  <div class="stack">
    <#if timer.awaitsOperator><@ui.note "bad">It waits for an operator to <a href="/ui/runs/${timer.run}">retry or settle its run</a>.</@ui.note></#if>
    <#if timer.problem??><@ui.note "bad">It cannot start: ${timer.problem}</@ui.note></#if>
    <section class="card" id="payload">
      <header><h2>Payload</h2></header>
      <div class="body"><#if timer.data??><pre tabindex="0">${f.formatAsYaml(timer.data)}</pre><#else><p class="soft">This timer ended under Belfry 0.1.0, which kept no payload.</p></#if></div>
    </section>
    <#if timeline.spans?has_content><#include "timeline.ftlh"></#if>
  </div>
  <div class="stack">
    <section class="card" id="facts">
      <header><h2>This timer</h2></header>
      <div class="body"><dl class="facts">
        <dt>Job</dt><dd><@ui.job timer.job/></dd>
        <dt>Due</dt><dd><@ui.time timer.due/><span class="small">${f.formatRelative(timer.due)}</span></dd>
        <#if timer.nextAttempt?? && timer.state != "PENDING"><dt>Next attempt</dt><dd><@ui.time timer.nextAttempt/></dd></#if>
        <dt>Attempt</dt><dd>${timer.attempt}</dd>
        <dt>Occurrence</dt><dd class="mono">${timer.occurrence}</dd>
      </dl></div>
    </section>
    <#if mayChange && pending>
    <section class="card" id="change">
      <header><h2>Change it</h2></header>
      <#if timer.state != "SUSPENDED"><@ui.post "/ui/timer/reschedule" identity here "body"><@ui.timeField "New time" "due" "" true/><button>Reschedule</button></@ui.post></#if>
      <footer><details><summary>Cancel this timer…</summary><@ui.post "/ui/timer/cancel" identity><button class="danger"><@ui.icon "CANCELLED"/>Cancel it for good</button></@ui.post></details></footer>
    </section>
    </#if>
    <#if access.canOperate(timer.job) && timer.state.inProgress><@ui.signalForm "/ui/timer/signal" identity occurrence.findAwaitedSignal()/></#if>
  </div>
</div>
</@ui.page>
