package dev.belfry.server;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.domain.JavaModifier;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.sql.Statement;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.NullMarked;
import org.junit.jupiter.api.Test;

/** Holds the code to the table of modules in docs/architecture.md. */
class ModuleBoundariesTest {
  private static final JavaClasses ALL =
      new ClassFileImporter()
          .withImportOption(new ImportOption.DoNotIncludeTests())
          .withImportOption(location -> !location.contains("-tests.jar"))
          .importPackages("dev.belfry");

  private static final List<String> API_PACKAGES =
      Stream.of(
              "",
              ".model",
              ".store",
              ".time",
              ".trigger",
              ".json",
              ".telemetry",
              ".jdbc",
              ".client")
          .map(suffix -> "dev.belfry" + suffix)
          .toList();

  private static final Pattern NON_API_TYPE =
      Pattern.compile("dev\\.belfry[a-z.]*\\.(spi|internal|wire)\\.");

  /** The way to open a store without the facade, which gives the SPI on purpose. */
  private static final Pattern STORE_ENTRY_POINT =
      Pattern.compile("dev\\.belfry\\.client\\.HttpStore[. ]");

  private static final String[] OUTSIDE_CORE = {
    "dev.belfry.jdbc..", "dev.belfry.client..", "dev.belfry.server..", "dev.belfry.embedded.."
  };

  @Test
  void coreKnowsNoOtherModuleAndNoDriverHttpOrSpring() {
    noClasses()
        .that()
        .resideOutsideOfPackages(OUTSIDE_CORE)
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage(OUTSIDE_CORE)
        .orShould()
        .dependOnClassesThat()
        .resideInAnyPackage(
            "org.postgresql..", "com.zaxxer..", "java.net.http..", "org.springframework..")
        .check(ALL);
  }

  @Test
  void onlyTheStoreAndTheEmbeddedDatabaseRunSql() {
    noClasses()
        .that()
        .resideOutsideOfPackages("dev.belfry.jdbc..", "dev.belfry.embedded..")
        .should()
        .dependOnClassesThat()
        .areAssignableTo(Statement.class)
        .orShould()
        .dependOnClassesThat()
        .resideInAPackage("dev.belfry.jdbc.internal.sql")
        .check(ALL);
  }

  @Test
  void theClientNeedsNoDatabaseOrServerCode() {
    noClasses()
        .that()
        .resideInAPackage("dev.belfry.client..")
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage(
            "dev.belfry.jdbc..", "dev.belfry.server..", "org.postgresql..", "org.flywaydb..")
        .check(ALL);
  }

  @Test
  void quartzTypesStopAtTheFacade() {
    noClasses()
        .that()
        .resideInAnyPackage(
            "dev.belfry.model..",
            "dev.belfry.time..",
            "dev.belfry.internal.lifecycle..",
            "dev.belfry.store..",
            "dev.belfry.spi..",
            "dev.belfry.internal.engine..",
            "dev.belfry.jdbc.internal.table..",
            "dev.belfry.jdbc.internal.sql..")
        .should()
        .dependOnClassesThat()
        .resideInAPackage("org.quartz..")
        .check(ALL);
  }

  @Test
  void quartzsOwnEngineIsNotUsed() {
    noClasses()
        .should()
        .dependOnClassesThat()
        .haveNameMatching(
            "org\\.quartz\\.(core\\.(QuartzScheduler.*|JobRunShell)|impl\\.jdbcjobstore\\..*"
                + "|simpl\\.(RAMJobStore|SimpleThreadPool))")
        .check(ALL);
  }

  @Test
  void noPublicSignatureExposesTheSpiOrAnInternalType() {
    List<String> exposures =
        ALL.stream()
            .filter(type -> API_PACKAGES.contains(type.getPackageName()) && isAccessible(type))
            .flatMap(type -> listSignatures(type.reflect()))
            .filter(NON_API_TYPE.asPredicate())
            .filter(STORE_ENTRY_POINT.asPredicate().negate())
            .toList();

    assertThat(exposures).isEmpty();
  }

  private static boolean isAccessible(JavaClass type) {
    return type.getModifiers().contains(JavaModifier.PUBLIC)
        && type.getEnclosingClass().map(ModuleBoundariesTest::isAccessible).orElse(true);
  }

  private static Stream<String> listSignatures(Class<?> type) {
    return Stream.of(
            Stream.of(type.getMethods()).map(Method::toGenericString),
            Stream.of(type.getConstructors()).map(Constructor::toGenericString),
            Stream.of(type.getFields()).map(Field::toGenericString),
            Stream.concat(
                    Stream.ofNullable(type.getGenericSuperclass()),
                    Stream.of(type.getGenericInterfaces()))
                .map(parent -> type.getName() + " extends " + parent.getTypeName()))
        .flatMap(signatures -> signatures);
  }

  @Test
  void modulesUseOnlyTheInternalsThatAreMeantForThem() {
    noClasses()
        .that()
        .resideInAPackage("dev.belfry.server..")
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage(
            "dev.belfry.jdbc.internal.table..",
            "dev.belfry.jdbc.internal.claim..",
            "dev.belfry.jdbc.internal.definition..",
            "dev.belfry.jdbc.internal.transition..",
            "dev.belfry.internal.execution..")
        .check(ALL);
    noClasses()
        .that()
        .resideInAPackage("dev.belfry.client..")
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage(
            "dev.belfry.internal.lifecycle..",
            "dev.belfry.internal.engine..",
            "dev.belfry.internal.execution..")
        .check(ALL);
    noClasses()
        .that()
        .resideInAPackage("dev.belfry.jdbc..")
        .should()
        .dependOnClassesThat()
        .resideInAPackage("dev.belfry.internal.execution..")
        .check(ALL);
  }

  @Test
  void packagesHaveNoCycles() {
    slices().matching("dev.(**)").should().beFreeOfCycles().check(ALL);
  }

  @Test
  void everyPackageIsNullMarked() {
    assertThat(ALL)
        .allSatisfy(type ->
            assertThat(type.getPackage().isAnnotatedWith(NullMarked.class))
                .as(type.getPackageName())
                .isTrue());
  }
}
