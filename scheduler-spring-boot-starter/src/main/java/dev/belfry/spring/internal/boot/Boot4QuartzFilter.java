package dev.belfry.spring.internal.boot;

import org.jspecify.annotations.Nullable;
import org.springframework.boot.autoconfigure.AutoConfigurationImportFilter;
import org.springframework.boot.autoconfigure.AutoConfigurationMetadata;
import org.springframework.util.ClassUtils;

/**
 * Keeps Boot 4's Quartz auto-configuration out of Boot 3, which has its own. The starter brings
 * Boot 4's so that one dependency serves both.
 */
final class Boot4QuartzFilter implements AutoConfigurationImportFilter {
  private static final String BOOT_3_AUTO_CONFIGURATION =
      "org.springframework.boot.autoconfigure.quartz.QuartzAutoConfiguration";

  @Override
  public boolean[] match(@Nullable String[] candidates, AutoConfigurationMetadata metadata) {
    boolean boot3 = ClassUtils.isPresent(BOOT_3_AUTO_CONFIGURATION, getClass().getClassLoader());
    boolean[] kept = new boolean[candidates.length];
    for (int i = 0; i < kept.length; i++) {
      String name = candidates[i];
      kept[i] = !(boot3 && name != null && name.startsWith("org.springframework.boot.quartz."));
    }
    return kept;
  }
}
