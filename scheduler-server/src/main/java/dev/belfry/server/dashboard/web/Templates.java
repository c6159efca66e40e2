package dev.belfry.server.dashboard.web;

import freemarker.core.TemplateClassResolver;
import freemarker.template.Configuration;
import freemarker.template.TemplateException;
import freemarker.template.TemplateExceptionHandler;
import java.io.IOException;
import java.io.StringWriter;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Renders the templates. They are .ftlh files, so all their output is HTML-escaped. */
final class Templates {
  /** Initialized lazily, so that server start-up does not wait for FreeMarker. */
  private static final class ConfigurationHolder {
    static final Configuration FREEMARKER = new Configuration(Configuration.VERSION_2_3_34);

    static {
      FREEMARKER.setClassForTemplateLoading(
          Templates.class, "/dev/belfry/server/dashboard/templates");
      FREEMARKER.setDefaultEncoding("UTF-8");
      FREEMARKER.setURLEscapingCharset("UTF-8");
      FREEMARKER.setLocale(Locale.ENGLISH);
      FREEMARKER.setLocalizedLookup(false);
      FREEMARKER.setNumberFormat("c");
      FREEMARKER.setTemplateUpdateDelayMilliseconds(Long.MAX_VALUE);
      FREEMARKER.setTemplateExceptionHandler(TemplateExceptionHandler.RETHROW_HANDLER);
      FREEMARKER.setLogTemplateExceptions(false);
      FREEMARKER.setNewBuiltinClassResolver(TemplateClassResolver.ALLOWS_NOTHING_RESOLVER);
      FREEMARKER.addAutoImport("ui", "ui.ftlh");
    }
  }

  String render(String name, Map<String, @Nullable Object> model) {
    StringWriter page = new StringWriter();
    try {
      ConfigurationHolder.FREEMARKER.getTemplate(name + ".ftlh").process(model, page);
    } catch (IOException | TemplateException e) {
      throw new IllegalStateException("The template " + name + " failed", e);
    }
    return page.toString();
  }
}
