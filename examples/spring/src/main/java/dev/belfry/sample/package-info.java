/** A Spring Boot application that is written for Quartz, and names nothing of Belfry's. */
@NullMarked
package dev.belfry.sample;

import org.jspecify.annotations.NullMarked;
