/** The JSON of the REST API, which the client and the server share. */
@NullMarked
package dev.belfry.client.wire;

import org.jspecify.annotations.NullMarked;
