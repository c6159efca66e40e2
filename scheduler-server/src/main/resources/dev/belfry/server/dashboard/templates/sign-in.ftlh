<@ui.document "Sign in">
<main class="gate">
  <form class="card body" method="post" action="/sign-in">
    <img src="/assets/logo.svg" alt="">
    <h1>Sign in to Belfry</h1>
    <#if problem??><@ui.note "bad">${problem}</@ui.note></#if>
    <input type="hidden" name="back" value="${back}">
    <input type="hidden" name="zone" data-browser-zone>
    <#if oidcLink??><a class="button primary" href="${oidcLink}" data-browser-zone>Sign in with SSO</a></#if>
    <label>Token <input type="password" name="token" autocomplete="current-password" required<#if !oidcLink??> autofocus</#if>></label>
    <button<#if !oidcLink??> class="primary"</#if>>Sign in</button>
    <p class="small">Use <code>BELFRY_TOKEN</code>, the token that the server wrote into <code>BELFRY_HOME</code>, or one made with <code>belfry token</code>.</p>
  </form>
</main>
</@ui.document>
