<#assign icons = {"SUCCEEDED": "SUCCEEDED", "FAILED": "FAILED", "AWAITS_OPERATOR": "bad", "MISSING": "add", "RUNNING": "RUNNING", "WAITING": "PENDING", "CANCELLED": "CANCELLED", "SKIPPED": "SKIPPED", "NOT_RETAINED": "UNKNOWN"}>
<#assign labels = {"AWAITS_OPERATOR": "Needs an operator", "NOT_RETAINED": "History is gone", "SCHEDULED": "Not fired yet"}>
<#function getLabel state><#return labels[state]!f.formatLabel(state)></#function>
<#function buildLink changes><#return f.buildUrl("/ui/grid", view + changes)></#function>
<#macro symbol state><#if icons[state]??><@ui.icon icons[state]/></#if></#macro>
<#macro content of><#if of.shards?? && of.shards?length lte 5>${of.shards}<#else><@symbol of.shown.state?string/></#if></#macro>
<#macro cell of>
<#local shown = of.shown, state = shown.state?string, style = "cell " + state + of.hasOpenDependents?then(" blocks", "")>
<#local label = of.job + ", " + f.formatDate(of.date) + ": " + getLabel(state) + of.shards???then(", " + of.shards + " shards succeeded", "")
    + (of.occurrences?size gt 1)?then(", " + of.countSucceeded() + " of " + of.occurrences?size + " succeeded", "") + of.hasOpenDependents?then(", and a job that runs after it has not succeeded", "")>
<#if of.selectable && access.canOperate(of.job)><label class="${style}" title="${label}"><input type="checkbox" name="cell" value="${of.id}" aria-label="${label}"<#if selected?seq_contains(of.id)> checked</#if>><@content of/></label>
<#elseif shown.run??><a class="${style}" href="/ui/runs/${shown.run}" title="${label}" aria-label="${label}"><@content of/></a>
<#elseif state == "WAITING"><a class="${style}" href="${f.buildLink('/ui/job', of.job)}" title="${label}" aria-label="${label}"><@content of/></a>
<#else><span class="${style}" title="${label}" role="img" aria-label="${label}"><@content of/></span></#if>
</#macro>
<@ui.page "Business dates" "grid" 5>
<div class="head">
  <div><h1>Business dates</h1><p>${f.formatDate(grid.dates?first)} to ${f.formatDate(grid.dates?last)}.<#if may.operate> Select the days that did not succeed to run them.</#if></p></div>
  <div class="row">
    <a class="button" href="${buildLink({'to': grid.dates?first.minusDays(1)})}" aria-label="Earlier dates">←</a><a class="button" href="${buildLink({'to': grid.dates?last.plusDays(view.days)})}" aria-label="Later dates">→</a>
    <nav class="tabs" aria-label="Range"><#list dayCounts as count><a href="${buildLink({'days': count})}"<#if count == view.days> aria-current="true"</#if>>${count} d</a></#list></nav>
  </div>
</div>
<form class="filters" action="/ui/grid" role="search">
  <@ui.hidden {"days": view.days}/>
  <label class="wide">Search <input type="search" name="search" value="${view.search}" placeholder="Part of a name or group"></label>
  <label>Group <input name="group" value="${view.group}" placeholder="Any"></label>
  <label>Last date <input name="to" value="${view.to}" placeholder="Today"></label>
  <button><@ui.icon "search"/>Filter</button>
</form>
<form class="stack" id="grid" action="/ui/grid/run"<#if may.operate> method="post" data-preview="/ui/grid"</#if> autocomplete="off">
  <@ui.hidden view + {"csrf": csrf, "once": once, "back": here, "plan": plan.digest}/>
  <section class="card" id="cells">
    <#list grid.rows>
    <div class="grid-scroller"><div class="grid" role="table" aria-label="Jobs by business date">
      <div role="row"><span role="columnheader">Job</span><#list grid.dates as date><span role="columnheader" title="${f.formatDate(date)}"<#if date?string == today?string> aria-current="date"</#if>>${(date.dayOfMonth == 1)?then(f.formatLabel(date.month)[0..2], f.formatLabel(date.dayOfWeek)[0..1])}<b>${date.dayOfMonth}</b></span></#list></div>
      <#items as row>
      <div role="row" data-key="${f.encodeKeys([row.job])}"<#if row.upstreams?has_content> class="dependent"</#if>>
        <span role="rowheader"><a href="${f.buildLink('/ui/job', row.job)}" title="${row.job}"><span class="name">${row.job.name}</span><#if row.job.group != "DEFAULT"> <span class="soft">${row.job.group}</span></#if></a><#if access.canOperate(row.job) && row.hasSelectableCell()><button type="button" class="quiet" data-select="[name=cell]" aria-label="Select all dates of ${row.job} that did not succeed">All</button></#if></span>
        <#list grid.dates as date><span role="cell" data-key="${date}"><#if row.findCell(date)??><@cell row.findCell(date)/></#if></span></#list>
      </div>
      </#items>
    </div></div>
    <footer><ul class="row key"><#list ["SUCCEEDED", "MISSING", "FAILED", "AWAITS_OPERATOR", "SKIPPED", "WAITING", "RUNNING", "SCHEDULED", "NOT_RETAINED"] as state><li><span class="cell ${state}" aria-hidden="true"><@symbol state/></span>${getLabel(state)}</li></#list><li><span class="cell SUCCEEDED blocks" aria-hidden="true"><@symbol "SUCCEEDED"/></span>A dependent has not succeeded</li><li><span class="cell FAILED" aria-hidden="true">6/8</span>Shards succeeded</li></ul></footer>
    <#else>
    <@ui.empty "grid" "No recurring job to show">A job is shown once it has a recurring trigger, or runs after one that has.</@ui.empty>
    </#list>
    <#list grid.omitted><footer id="omitted"><span>Not shown, as they run too often for this range or have no business dates: <#items as key><a href="${f.buildLink('/ui/job', key)}">${key}</a><#sep>, </#items></span></footer></#list>
    <@ui.pager view.from?has_content?then(buildLink({"from": ""}), "") next???then(buildLink({"from": next}), "") "More jobs"/>
  </section>
  <#list plan.entries>
  <section class="card" id="plan" aria-live="polite">
    <header><h2>${f.formatCount(plan.countRunnable(), "occurrence")} will run</h2></header>
    <ul class="items scrolls">
      <#items as entry>
      <#assign occurrence = entry.occurrence>
      <li><div><span class="name"><@ui.key occurrence.job/></span> · ${f.formatDate(occurrence.businessDate)}<span class="small"><#if occurrence.run??><a href="/ui/runs/${occurrence.run}">${entry.unknown?then("Outcome unknown", getLabel(occurrence.state?string))}</a><#else>${getLabel(occurrence.state?string)}</#if>, scheduled for <@ui.time occurrence.scheduled/></span></div><span class="soft">${{"FOLLOW": "Follows its upstream job", "BLOCKED": "Left out until its upstream jobs have succeeded"}[entry.action]!f.formatLabel(entry.action)}</span></li>
      </#items>
    </ul>
    <#if plan.releasedJobs?has_content><div class="body"><@ui.note "info">When these have succeeded, their dependent jobs run for the same dates: ${plan.releasedJobs?join(", ")}</@ui.note></div></#if>
    <#if plan.hasUnknown()><div class="body"><@ui.note "warn">A run whose outcome is unknown may have taken effect, and a retry could repeat that.</@ui.note><@ui.reasonField true/></div></#if>
    <footer><a class="button" href="${here}" data-discard>Clear the selection</a><button class="primary"><@ui.icon "run"/>Run ${f.formatCount(plan.countRunnable(), "occurrence")}</button></footer>
  </section>
  </#list>
  <#if conflict??><div data-keep><@ui.note "warn">The selected days changed after their preview, so nothing was queued. Check the preview again.</@ui.note></div></#if>
</form>
</@ui.page>
