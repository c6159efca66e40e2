/** Sign-in and bearer tokens from an OpenID Connect provider. */
@NullMarked
package dev.belfry.server.oidc;

import org.jspecify.annotations.NullMarked;
