package dev.belfry.spring.internal.config;

import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.boot.autoconfigure.AutoConfigurationPackages;
import org.springframework.core.env.Environment;
import org.springframework.util.StringUtils;

/** Identifies this application among those that use the same database. */
public record ApplicationIdentity(String name, List<String> packages) {
  public static ApplicationIdentity of(
      BelfryProperties properties, Environment environment, BeanFactory beans) {
    List<String> packages =
        AutoConfigurationPackages.has(beans)
            ? AutoConfigurationPackages.get(beans).stream().filter(StringUtils::hasText).toList()
            : List.of();
    String name =
        Stream.concat(
                Stream.of(
                    properties.application(), environment.getProperty("spring.application.name")),
                packages.stream())
            .filter(StringUtils::hasText)
            .findFirst()
            .orElseThrow(() ->
                new IllegalStateException(
                    "Set spring.application.name or belfry.application: Belfry needs a name to distinguish this application's jobs from those of other applications"));
    return new ApplicationIdentity(name.strip(), packages);
  }

  /** The origin of the definitions that the accessor named {@code bean} declares. */
  public String getBeanOrigin(String bean) {
    return "spring:" + name + ":" + bean;
  }

  /** The origin of its {@code @Scheduled} methods' jobs, which is also their group. */
  public String getScheduledOrigin() {
    return "scheduled:" + name;
  }

  public boolean isBeanOrigin(@Nullable String origin) {
    return origin != null && origin.startsWith(getBeanOrigin(""));
  }
}
