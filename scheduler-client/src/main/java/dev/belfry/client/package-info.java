/** The Java client and remote workers: the store's interfaces over the REST API. */
@NullMarked
package dev.belfry.client;

import org.jspecify.annotations.NullMarked;
