<#macro problem><div class="card"><@ui.empty "warn" title "warn">${message}<br><a href="${back}">Go back</a></@ui.empty></div></#macro>
<#if who??><@ui.page title ""><@problem/></@ui.page><#else><@ui.document title><main class="gate"><@problem/></main></@ui.document></#if>
