<#assign filtered = query.prefix?has_content || query.type??>
<@ui.page "Timers" "timers" 5>
<div class="head"><div><h1>Timers</h1><p>Pending and finished, in order of type and key.</p></div></div>
<form class="filters" action="/ui/timers" role="search">
  <label class="wide">Key <input type="search" name="search" value="${query.prefix}" placeholder="A key, or its start"></label>
  <label>Type <input name="type" value="${query.type!}" placeholder="Any"></label>
  <button><@ui.icon "search"/>Search</button>
  <#if filtered><a class="button quiet" href="/ui/timers">Clear</a></#if>
</form>
<section class="card" id="timers">
  <#list timers>
  <table>
    <thead><tr><th>Key</th><th class="w-m">State</th><th>Job</th><th class="w-l">Due</th><th>Payload</th></tr></thead>
    <tbody>
    <#items as timer>
      <#assign link = f.buildTimerLink(timer.timerKey().toTriggerKey())>
      <tr data-key="${link}">
        <td class="whole"><a class="name clip" href="${link}">${timer.key}</a></td>
        <td data-label="State"><@ui.timerState timer/><#if timer.awaitsOperator><span class="small">Needs an operator</span></#if></td>
        <td data-label="Job"><@ui.job timer.job/></td>
        <td data-label="Due"><@ui.time timer.due/></td>
        <td class="whole"><#if (timer.data!"{}") != "{}"><span class="small mono clip one">${f.getFirstLine(timer.data)}</span></#if></td>
      </tr>
    </#items>
    </tbody>
  </table>
  <#else>
  <#if filtered><@ui.empty "search" "No timer matches">A key matches by its start, and letter case matters. A finished timer is found for as long as its history is kept.</@ui.empty>
  <#else><@ui.empty "timers" "No timers yet">A timer runs a job once, at a time that your application gives.</@ui.empty></#if>
  </#list>
  <@ui.pager first!"" next!"" "Next page"/>
</section>
</@ui.page>
