/** The routes of the REST API, and their OpenAPI description. */
@NullMarked
package dev.belfry.server.api.route;

import org.jspecify.annotations.NullMarked;
