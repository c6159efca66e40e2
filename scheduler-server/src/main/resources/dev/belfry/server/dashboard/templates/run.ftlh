<#assign running = run.outcome == "RUNNING", unknown = run.outcome == "UNKNOWN", mayOperate = access.canOperate(run.job), settlement = occurrence.findSettlement(run)!"", step = occurrence.findUnknownStep()!"">
<@ui.page "Run of " + run.job "runs" occurrence.inProgress?then(1, 5)>
<div class="head" id="head">
  <div><a class="crumb" href="${f.buildLink('/ui/runs', run.job)}">← Runs of this job</a><h1><@ui.key run.job/> <#if settlement?has_content><@ui.badge settlement.outcome "Settled as " + f.formatLabel(settlement.outcome)?lower_case/><#else><@ui.runState run/></#if></h1><p>Attempt ${run.attempt} of <#if run.shard??>${run.shard.describe()} of </#if>the occurrence of <@ui.time run.scheduled/></p></div>
  <div class="row">
    <#if parent??><a class="button" href="/ui/runs/${parent.id}">All shards</a></#if>
    <#if traceLink??><a class="button" href="${traceLink}" rel="noreferrer">Open the trace</a></#if>
    <#if !jobDeleted><a class="button" href="${f.buildLink('/ui/job', run.job)}">Open the job</a></#if>
    <#if mayOperate && running><@ui.post "/ui/runs/${run.id}/cancel"><button class="danger"><@ui.icon "CANCELLED"/>Cancel the run</button></@ui.post></#if>
    <#if mayOperate && retryable && !unknown && !jobDeleted><@ui.post "/ui/runs/${run.id}/retry"><button class="primary"><@ui.icon "retry"/>Retry</button></@ui.post></#if>
  </div>
</div>
<div class="split">
  <div class="stack">
    <div class="stack" id="report">
      <#if run.stopping??><@ui.note "warn">It was told to stop (${f.formatLabel(run.stopping)?lower_case}), and is still running.</@ui.note></#if>
      <#if run.awaitsOperator><@ui.note "bad"><#if step?has_content>It stopped inside the step <b>${step.name}</b>, which runs at most once. Check whether that step took effect: if so settle the step, and if not retry.<#elseif unknown>Its node was lost, so nobody knows how far it got. Check what it did, then retry or settle it.<#else>It is out of attempts, and waits for an operator to retry or settle it.</#if></@ui.note></#if>
      <#if settlement?has_content><@ui.note "info">${settlement.error}</@ui.note></#if>
      <#if occurrence.pending??><@ui.note "info">${f.describeWaiting(occurrence.pending)}.</@ui.note></#if>
      <#if run.error??><section class="card" id="error"><header><h2>${(run.outcome == "FAILED")?then("Error", "Reason")}</h2></header><div class="body"><pre class="trace" tabindex="0">${f.formatError(run.outcome, run.error)}</pre></div></section></#if>
      <#if run.result??><section class="card" id="result"><header><h2>Result</h2></header><div class="body"><pre tabindex="0">${f.stripEscapes(run.result)}</pre></div></section></#if>
      <#if payload??><section class="card" id="payload"><header><h2>Payload</h2></header><div class="body"><pre tabindex="0">${f.formatAsYaml(payload)}</pre></div></section></#if>
      <#if timeline.spans?size gt 1><#include "timeline.ftlh"></#if>
    </div>
    <section class="card">
      <header><h2>Log</h2><span id="log-state"><#if running><span class="live">Live · </span></#if>times in ${f.formatZone(f.zone)}</span></header>
      <div class="log" data-follow tabindex="0" role="region" aria-label="Log">
        <ol id="log">
          <#if log?has_content && log[0].number gt 1><li class="soft">${f.formatCount(log[0].number - 1, "older line")} not kept</li></#if>
          <#list log as line><li data-key="${line.number}"><time datetime="${line.time}">${f.formatTimeOfDay(line.time)}</time><span>${f.stripEscapes(line.text)}</span></li><#else><li class="soft">The job has logged nothing<#if running> yet</#if>.</li></#list>
        </ol>
      </div>
    </section>
  </div>
  <div class="stack">
    <section class="card" id="facts">
      <header><h2>This attempt</h2></header>
      <div class="body"><dl class="facts">
        <#if run.progress??><dt>Progress</dt><dd><progress value="${run.progress}"></progress> ${(run.progress * 100)?round}%</dd></#if>
        <dt>Cause</dt><dd>${f.formatLabel(run.cause)}</dd>
        <dt>Scheduled for</dt><dd><@ui.time run.scheduled/></dd>
        <#if run.businessDate??><dt>Business date</dt><dd>${f.formatDate(run.businessDate)}</dd></#if>
        <#if run.skippedThrough??><dt>Through</dt><dd><@ui.time run.skippedThrough/><#if run.skippedCount??><span class="small">${f.formatCount(run.skippedCount, "occurrence")}</span></#if></dd></#if>
        <#if run.started??><dt>Started</dt><dd><@ui.time run.started/><#if run.cause == "SCHEDULE"><span class="small">${f.formatElapsed(run.scheduled, run.started)} after its time</span></#if></dd></#if>
        <#if run.delayedBy??><dt>Waited for</dt><dd>${run.delayedBy}</dd></#if>
        <#if run.ended??><dt>Ended</dt><dd><@ui.time run.ended/></dd></#if>
        <#if run.started??><dt>${running?then("Running for", "Took")}</dt><dd>${f.formatElapsed(run.started, run.ended!f.now)}</dd></#if>
        <#if run.node??><dt>Node</dt><dd><a href="/ui/runs?node=${run.node?url}">${run.node}</a></dd></#if>
        <#if run.trigger?? && f.isTimer(run.trigger)><dt>Timer</dt><dd><a href="${f.buildTimerLink(run.trigger)}">${run.trigger.name}</a></dd>
        <#elseif run.trigger??><dt>Trigger</dt><dd><@ui.key run.trigger/></dd></#if>
        <#if run.traceId??><dt>Trace</dt><dd class="mono">${run.traceId}</dd></#if>
        <dt>Run</dt><dd class="mono">${run.id}</dd>
        <dt>Occurrence</dt><dd class="mono">${run.occurrence}</dd>
      </dl></div>
    </section>
    <#if mayOperate && run.awaitsOperator && step?has_content>
    <section class="card" id="settle-step">
      <header><h2>Settle the step ${step.name}</h2></header>
      <@ui.post "/ui/runs/${run.id}/settle-step" {"step": step.name} here "body">
        <p class="small">Records that it took effect. The job then goes on after it, with this result.</p>
        <label>Its result, as JSON <textarea name="result" rows="2" spellcheck="false" placeholder="None"></textarea></label>
        <@ui.reasonField true/>
        <button class="primary">Settle the step</button>
      </@ui.post>
    </section>
    </#if>
    <#if mayOperate && occurrence.findAwaitedSignal()?has_content><@ui.signalForm "/ui/runs/${run.id}/signal" {} occurrence.findAwaitedSignal()/></#if>
    <#if mayOperate && retryable && (unknown || jobDeleted)>
    <section class="card" id="retry">
      <header><h2>Retry</h2></header>
      <@ui.post "/ui/runs/${run.id}/retry" {} here "body">
        <#if unknown><p class="small">It may have taken effect, and a retry could repeat that.</p></#if>
        <#if jobDeleted><label class="check"><input type="checkbox" name="deleted"> Its job has been deleted. Execute it all the same, as it was defined then</label></#if>
        <@ui.reasonField unknown/>
        <button><@ui.icon "retry"/>Retry</button>
      </@ui.post>
    </section>
    </#if>
    <#if mayOperate && run.awaitsOperator>
    <section class="card" id="settle">
      <header><h2>Settle</h2></header>
      <@ui.post "/ui/runs/${run.id}/settle" {} here "body">
        <p class="small">Records what became of it, without running it again. A success releases the jobs that run after it.</p>
        <@ui.outcomeField/>
        <@ui.reasonField unknown/>
        <button>Settle</button>
      </@ui.post>
    </section>
    </#if>
  </div>
</div>
</@ui.page>
