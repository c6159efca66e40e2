/**
 * What a server needs of its store beyond the store SPI, as one narrow interface for each concern.
 */
@NullMarked
package dev.belfry.jdbc.internal.service;

import org.jspecify.annotations.NullMarked;
