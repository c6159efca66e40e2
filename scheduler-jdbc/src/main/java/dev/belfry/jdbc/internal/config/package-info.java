/** Data sources and start-up checks that the factory and the Spring starter share. */
@NullMarked
package dev.belfry.jdbc.internal.config;

import org.jspecify.annotations.NullMarked;
