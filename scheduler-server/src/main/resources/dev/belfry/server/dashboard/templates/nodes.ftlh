<@ui.page "Nodes and queues" "nodes" 3>
<div class="head"><div><h1>Nodes and queues</h1></div></div>
<#if restored>
<@ui.note "bad"><b>The database is a restored copy, so no job starts.</b> Runs that happened after the backup are missing from it, and would run again. Check them, and that no other copy is in use, before you resume.
  <#if may.operateCluster><@ui.post "/ui/cluster/resume"><button class="danger">Resume on this database</button></@ui.post></#if>
</@ui.note>
</#if>
<section class="card" id="nodes">
  <header><h2>Nodes</h2><span>a lost node is listed for a day</span></header>
  <#list nodes>
  <table>
    <thead><tr><th>Node</th><th class="w-m">State</th><th>Queues</th><th class="w-l">Busy workers</th><th class="w-l">Last heartbeat</th></tr></thead>
    <tbody>
    <#items as node>
      <#assign workers = 0>
      <tr data-key="${node.id}">
        <td class="whole"><a class="name clip" href="/ui/runs?node=${node.info.name?url}">${node.info.name}</a><span class="small">${node.info.remote?then("Remote worker", "Node")} since <@ui.time node.joined/></span></td>
        <td data-label="State"><@ui.badge node.state/></td>
        <td data-label="Queues"><#list node.info.workers as queue, count><#assign workers += count>${queue} <span class="soft">× ${count}</span><#sep>, </#list><#if node.lacks?has_content><span class="small clip">Cannot run ${node.lacks?join(", ")}</span></#if></td>
        <td data-label="Busy workers"><#if node.state != "LOST"><progress value="${node.running}" max="${[workers, 1]?max}"></progress><span class="small">${f.formatCount(node.running)} of ${f.formatCount(workers)}</span></#if></td>
        <td data-label="Last heartbeat">${f.formatRelative(node.renewed)?cap_first}<span class="small"><@ui.time node.renewed/></span></td>
      </tr>
    </#items>
    </tbody>
  </table>
  <#else>
  <@ui.empty "nodes" "No node is running" "warn">Jobs start only while a server, or an application with a started scheduler, is in the cluster.</@ui.empty>
  </#list>
</section>
<section class="card" id="queues">
  <header><h2>Queues</h2><span>across the cluster</span></header>
  <#list queues>
  <table>
    <thead><tr><th>Queue</th><th class="w-m">State</th><th class="w-s number">Workers</th><th class="w-s number">Running</th><th class="w-s number">Due</th><th class="w-f">Most at once</th><th class="w-f">Rate limit</th><#if may.operateCluster><th class="w-m"><span class="unseen">Actions</span></th></#if></tr></thead>
    <tbody>
    <#items as queue>
      <tr data-key="${queue.name}">
        <td class="whole"><a class="name clip" href="/ui/jobs?queue=${queue.name?url}">${queue.name}</a><#if queue.unserved?has_content><span class="small clip">No node can run ${queue.unserved?join(", ")}</span></#if></td>
        <td data-label="State"><#if queue.paused><@ui.badge "PAUSED"/><#elseif queue.workers == 0><@ui.badge "ERROR" "No workers"/><#else><@ui.badge "ACTIVE"/></#if></td>
        <td class="number" data-label="Workers">${f.formatCount(queue.workers)}</td>
        <td class="number" data-label="Running">${f.formatCount(queue.running)}</td>
        <td class="number" data-label="Due">${f.formatCount(queue.due + (owed[queue.name]!0))}<#if queue.due gte dueCap>+</#if><#if queue.oldestDue??><span class="small">for ${f.formatElapsed(queue.oldestDue, f.now)}</span></#if></td>
        <td data-label="Most at once"><#if may.operateCluster><@ui.post "/ui/queue/limit" {"name": queue.name} here "row"><input class="limit" type="number" min="1" name="limit" value="${queue.limit!}" placeholder="Any" aria-label="Most runs at once in ${queue.name}"><button class="quiet">Set</button></@ui.post><#else>${queue.limit!"Any"}</#if></td>
        <td data-label="Rate limit"><#if may.operateCluster><@ui.post "/ui/queue/rate" {"name": queue.name} here "row"><input class="limit" name="rate" value="${queue.rateLimit!}" placeholder="Any" title="Such as 5/s, 100/m or 1000/h" aria-label="Rate limit of ${queue.name}"><button class="quiet">Set</button></@ui.post><#else>${queue.rateLimit!"Any"}</#if></td>
        <#if may.operateCluster><td class="actions"><@ui.post "/ui/queue/pause" {"name": queue.name, "paused": (!queue.paused)?c} here "row"><button aria-label="${queue.paused?then('Resume', 'Pause')} ${queue.name}"><@ui.icon queue.paused?then("RUNNING", "PAUSED")/>${queue.paused?then("Resume", "Pause")}</button></@ui.post></td></#if>
      </tr>
    </#items>
    </tbody>
  </table>
  <#else>
  <@ui.empty "jobs" "No queues yet">A queue appears once a node serves it or a job uses it.</@ui.empty>
  </#list>
</section>

</@ui.page>
