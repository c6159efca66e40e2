<#assign title = f.formatLabel(action) + " " + f.formatCount(count, "run")>
<@ui.page title "attention">
<div class="head"><div><a class="crumb" href="/ui/attention">← Needs attention</a><h1>${title} of <@ui.key job/>?</h1>
  <p><#if action == "RETRY">Each gets a new attempt with the same idempotency key, oldest first.<#else>Records what became of each, without running it again. A success releases the jobs that run after it.</#if> A run that ends after this preview is left alone.</p>
</div></div>
<#if count == 0>
<section class="card"><@ui.empty "good" "No such run is left" "good">They have been retried or settled meanwhile.</@ui.empty></section>
<#else>
<#if action == "RETRY" && cause == "UNKNOWN"><@ui.note "warn">These runs may have taken effect, and a retry could repeat that. Check each of them first.</@ui.note></#if>
<#if action == "RETRY" && jobDeleted><@ui.note "warn">This job has been deleted. A retry executes it all the same, as it was defined then.</@ui.note></#if>
<#if capped><@ui.note "info">One step takes ${f.formatCount(count)} runs. Any others stay listed for the next step.</@ui.note></#if>
<div class="split">
  <section class="card"><@ui.runs runs false/><#if count gt runs?size><footer>and ${f.formatCount(count - runs?size)} more</footer></#if></section>
  <section class="card">
    <@ui.post "/ui/attention/act" {"ids": ids, "action": action} "/ui/attention" "body">
      <#if action == "SETTLE"><@ui.outcomeField/></#if>
      <@ui.reasonField cause == "UNKNOWN"/>
      <div class="row spread"><a class="button" href="/ui/attention" data-discard>Cancel</a><button class="primary">${title}</button></div>
    </@ui.post>
  </section>
</div>
</#if>
</@ui.page>
