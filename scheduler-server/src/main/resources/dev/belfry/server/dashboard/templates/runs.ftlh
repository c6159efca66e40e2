<@ui.page "Runs" "runs" 3>
<div class="head"><div><h1>Runs</h1></div></div>
<form class="filters" action="/ui/runs" role="search">
  <@ui.jobField query.job!""/>
  <label>Outcome <@ui.select "outcome" query.awaitingOperator?then("AWAITING", (query.outcome?string)!"") outcomes/></label>
  <label>Node <input name="node" value="${query.node!}" placeholder="Any"></label>
  <@ui.timeField "Started from" "from" query.from!""/>
  <@ui.timeField "Started before" "to" query.to!""/>
  <button><@ui.icon "search"/>Filter</button>
  <#if filtered><a class="button quiet" href="/ui/runs">Clear</a></#if>
</form>
<section class="card" id="runs">
  <#if runs?has_content><@ui.runs runs/>
  <#elseif filtered><@ui.empty "search" "No run matches">Try fewer filters, or <a href="/ui/runs">see all runs</a>. A job's own page says why it has not run.</@ui.empty>
  <#else><@ui.empty "runs" "Nothing has run yet">Every attempt will be listed here, with its node, error and log.</@ui.empty></#if>
  <@ui.pager first!"" next!"" reached???then("Search older runs", "Older")><#if reached??>Searched the ${f.formatCount(searched)} runs back to <@ui.time reached/>.<#else>Newest first</#if></@ui.pager>
</section>

</@ui.page>
