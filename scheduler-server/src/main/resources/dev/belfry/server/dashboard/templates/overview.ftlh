<@ui.page "Overview" "overview" 5 true>
<div class="head">
  <div><h1>Overview</h1><p id="clock"><span class="live">Live · </span>As of <@ui.time f.now/>. Charts are in ${f.formatZone(f.zone)} time.</p></div>
  <nav class="tabs" aria-label="Period"><#list periods as one><a href="/?period=${one?lower_case}"<#if one == period> aria-current="true"</#if>>${one.label()}</a></#list></nav>
</div>
<div class="figures" id="figures">
  <a class="card" href="/ui/runs?outcome=RUNNING"><span class="soft">Running</span><b>${f.formatCount(running)}</b><span class="small">on ${f.formatCount(workers, "worker")}</span></a>
  <a class="card" href="/ui/nodes"><span class="soft">Due and waiting</span><b>${f.formatCount(due)}<#if dueCapped>+</#if></b><span class="small"><#if oldestDue??>the oldest for ${f.formatElapsed(oldestDue, f.now)}<#else>no backlog</#if></span></a>
  <a class="card<#if awaiting gt 0> bad</#if>" href="/ui/attention"><span class="soft">Need an operator</span><b>${f.formatCount(awaiting)}<#if awaitingCapped>+</#if></b><span class="small">runs to retry or settle</span></a>
  <a class="card<#if active == 0> warn</#if>" href="/ui/nodes"><span class="soft">Active nodes</span><b>${active}</b><span class="small">${lost} lost and not back</span></a>
</div>
<#assign source = "/ui/charts/runs?period=" + period?lower_case>
<div class="halves">
  <@ui.chart "Runs by outcome" "runs" source "No run ended in this period" 5000 "a bar is " + f.formatDuration(period.width())/>
  <section class="card" id="attention">
    <header><h2>Needs attention</h2><#if items?has_content><a href="/ui/attention">Open all ${items?size}</a></#if></header>
    <div class="scrolls"><@ui.attention items[0..*20]/></div>
  </section>
  <@ui.chart "Lateness" "lateness" source "No scheduled run started in this period" 5000 "from the scheduled time to the start"/>
  <@ui.chart "Backlog" "backlog" source "No backlog in this period" 5000 "the most that was due and not started"/>
</div>
<@ui.chart "The next 24 hours" "ahead" "/ui/charts/ahead" "Nothing is scheduled for the next 24 hours" 60000 "firings; a bar is 30 min"/>

</@ui.page>
