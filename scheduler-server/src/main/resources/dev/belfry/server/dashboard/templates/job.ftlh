<#assign def = job.definition, key = def.key, options = def.spec.options>
<@ui.page key?string "jobs" 3 true>
<div class="head">
  <div><a class="crumb" href="/ui/jobs">← Jobs</a><h1><@ui.key key/> <#if job.paused><@ui.badge "PAUSED"/></#if></h1><#if def.description??><p>${def.description}</p></#if></div>
  <#if access.canOperate(key)>
  <@ui.post "/ui/jobs/act" {"keys": f.encodeKeys([key])} here "row">
    <button class="primary" name="action" value="RUN"><@ui.icon "run"/>Run now</button>
    <#if job.paused><button name="action" value="RESUME"><@ui.icon "RUNNING"/>Resume</button><#else><button name="action" value="PAUSE"><@ui.icon "PAUSED"/>Pause</button></#if>
    <#if access.canAdminister(key)>
    <a class="button" href="${f.buildLink('/ui/job/edit', key)}"><@ui.icon "edit"/>Edit</a>
    <a class="button danger" href="${f.buildLink('/ui/jobs/confirm', key)}&amp;action=DELETE"><@ui.icon "delete"/>Delete</a>
    </#if>
  </@ui.post>
  </#if>
</div>
<div class="split">
  <div class="stack">
    <section class="card" id="now">
      <header><h2>Right now</h2><span><@ui.time f.now/></span></header>
      <ul class="items">
        <#list reasons as reason>
        <li class="${reason.tone}"><@ui.icon reason.tone/><div><#if reason.link?has_content><a class="name" href="${reason.link}">${reason.title}</a><#else><span class="name">${reason.title}</span></#if><span class="small">${reason.detail}</span></div></li>
        </#list>
        <#list waiting[0..*5] as one>
        <li class="info" data-key="${one.occurrence}"><@ui.icon "TIMED_OUT"/>
          <div><span class="name">${f.describeWaiting(one)}</span><span class="small">For the occurrence of <@ui.time one.scheduled/></span></div>
          <#if access.canOperate(key)><@ui.post "/ui/job/drop" {"occurrence": one.occurrence}><button>Cancel it</button></@ui.post></#if>
        </li>
        </#list>
        <#if waiting?size gt 5><li class="soft">and ${f.formatCount(waiting?size - 5)}<#if waitingCapped> or</#if> more waiting attempts</li></#if>
      </ul>
    </section>
    <#if graph??><#include "dependencies.ftlh"></#if>
    <@ui.chart "Durations" "durations" f.buildLink("/ui/charts/durations", key) "This job has not run yet" 5000 "of the latest attempts; times in " + f.formatZone(f.zone)/>
    <section class="card" id="runs">
      <header><h2>Latest runs</h2><a href="${f.buildLink('/ui/runs', key)}">All runs</a></header>
      <#if runs?has_content><@ui.runs runs false/><#else><@ui.empty "runs" "No runs yet">Each attempt will be listed here, as will occurrences that were skipped.</@ui.empty></#if>
    </section>
  </div>
  <div class="stack">
    <section class="card" id="triggers">
      <header><h2>Schedule</h2><#if moreTriggers><span>the ${triggers?size} soonest of its triggers</span></#if></header>
      <ul class="items">
      <#list triggers as one>
        <#assign trigger = one.trigger, state = trigger.state>
        <li data-key="${trigger.id}">
          <div>
            <span class="name">${f.describeSchedule(trigger.definition)}</span> <#if state != "NORMAL"><@ui.badge state/></#if>
            <span class="small"><@ui.key trigger.definition.key/></span>
            <@ui.firings one.times trigger.definition.timing.plan.zone/>
          </div>
          <#if access.canOperate(key) && state != "COMPLETE">
          <#assign action = {"ERROR": ["RESET", "retry"], "PAUSED": ["RESUME", "RUNNING"]}[state]!["PAUSE", "PAUSED"]>
          <@ui.post "/ui/job/trigger" {"keys": f.encodeKeys([trigger.definition.key])}><button class="quiet" name="action" value="${action[0]}" title="${action[0]?capitalize} this trigger" aria-label="${action[0]?capitalize} trigger ${trigger.definition.key}"><@ui.icon action[1]/></button></@ui.post>
          </#if>
        </li>
      <#else>
        <li class="soft">It has no trigger, so it runs <#if options.after?has_content>after other jobs or </#if>on demand.</li>
      </#list>
      </ul>
    </section>
    
    <section class="card" id="definition">
      <header><h2>Definition</h2><span>version ${job.version}</span></header>
      <div class="body">
        <dl class="facts">
          <dt>Runs</dt><dd><#if target??><span class="mono">${target}</span><#else><#list def.spec.handler?split(".") as part>${part}<#sep>.<wbr></#list></#if></dd>
          <dt>Queue</dt><dd>${options.queue}</dd>
          <dt>On failure</dt><dd><#if options.retry??>${f.formatCount(options.retry.attempts, "attempt")}<#if options.retry.attempts gt 1><span class="small">the second after ${f.formatDuration(options.retry.delay)}</span></#if><#else>No retry</#if></dd>
          <dt>After a crash</dt><dd>${def.spec.recover?then("Runs again", "Outcome unknown")}</dd>
          <dt>Overlap</dt><dd>${(def.spec.nonConcurrent && options.overlap == "ALLOW")?then("Wait", f.formatLabel(options.overlap))}</dd>
          <#if options.timeout??><dt>Timeout</dt><dd>${f.formatDuration(options.timeout)}</dd></#if>
          <#if options.deadline??><dt>Deadline</dt><dd>${f.formatDuration(options.deadline)}</dd></#if>
          <#if options.shards??><dt>Shards</dt><dd>${f.formatCount(options.shards)}</dd></#if>
          <#if options.broadcast><dt>Broadcast</dt><dd>Once on each node</dd></#if>
          <#if options.rateLimit??><dt>Rate limit</dt><dd>${options.rateLimit}</dd></#if>
          <#if options.concurrencyLimit??><dt>Most at once</dt><dd>${f.formatCount(options.concurrencyLimit)}</dd></#if>
          <#if options.limitKey??><dt>Limits apply to</dt><dd>each ${options.limitKey}</dd></#if>
          <#if options.retention??><dt>History kept</dt><dd>${f.formatDuration(options.retention)}</dd></#if>
          <#if job.origin??><dt>Declared by</dt><dd>${job.origin}</dd></#if>
        </dl>
        <#if def.data != "{}"><details><summary>Job data</summary><pre tabindex="0">${f.formatAsYaml(def.data)}</pre></details></#if>
      </div>
    </section>
    <#if access.canOperate(key) && repeating?has_content>
    <section class="card" id="backfill">
      <header><h2>Backfill</h2></header>
      <form class="body" action="/ui/job/backfill">
        <p class="small">Runs the past occurrences in a range, oldest first, and leaves out those that succeeded.</p>
        <label>Trigger <select name="keys"><#list repeating as one><option value="${f.encodeKeys([one.key])}">${f.describeSchedule(one)}</option></#list></select></label>
        <@ui.timeField "From" "from" "" true/>
        <@ui.timeField "To, included" "to" "" true/>
        <label class="check"><input type="checkbox" name="force"> Even if history does not reach that far back, which can run an occurrence twice</label>
        <button>Preview</button>
      </form>
    </section>
    </#if>
  </div>
</div>

</@ui.page>
