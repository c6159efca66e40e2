/** Posts alerts to a chat service, or as JSON to any URL. */
@NullMarked
package dev.belfry.server.webhook;

import org.jspecify.annotations.NullMarked;
