<#assign title = action.verb() + " " + f.formatCount(keys?size, "job")>
<@ui.page title "jobs">
<div class="head"><div><a class="crumb" href="${list}">← Jobs</a><h1>${title}?</h1><p>${action.consequence()}</p></div></div>
<section class="card prompt">
  <#if rest??><div class="body"><@ui.note "warn">More jobs may match than one step can take. Afterwards you will be asked about the next ones.</@ui.note></div></#if>
  <#list dependents><div class="body"><@ui.note "bad">These jobs run after ${(keys?size == 1)?then("it", "them")}, so edit or delete them first: <#items as key><a href="${f.buildLink('/ui/job', key)}">${key}</a><#sep>, </#items></@ui.note></div></#list>
  <#list keys[0..*10]>
  <header><h2>Only the jobs counted here are affected</h2></header>
  <ul class="items"><#items as key><li><div><@ui.job key/></div></li></#items><#if keys?size gt 10><li class="soft">and ${f.formatCount(keys?size - 10)} more</li></#if></ul>
  <#else>
  <@ui.empty "search" "No job matches">There is nothing to do here.</@ui.empty>
  </#list>
  <footer>
    <a class="button" href="${list}">Cancel</a>
    <#if keys?has_content && !dependents?has_content><@ui.post "/ui/jobs/act" {"keys": f.encodeKeys(keys), "action": action} rest!list><button class="primary<#if action == 'DELETE'> danger</#if>">${title}</button></@ui.post>
    <#elseif rest?? && !keys?has_content><a class="button" href="${rest}">Search further</a></#if>
  </footer>
</section>
</@ui.page>
