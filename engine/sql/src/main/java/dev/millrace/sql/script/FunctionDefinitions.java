package dev.millrace.sql.script;

import dev.millrace.api.table.functions.UserDefinedFunction;
import dev.millrace.sql.catalog.Catalog;
import dev.millrace.sql.catalog.Settings;
import dev.millrace.sql.parser.Name;
import dev.millrace.sql.parser.Statement;
import dev.millrace.sql.udf.UserFunctions;
import dev.millrace.sql.udf.UserFunctions.Scope;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Carries out CREATE FUNCTION, DROP FUNCTION and ADD JAR. */
final class FunctionDefinitions {
  private FunctionDefinitions() {}

  static void execute(Statement.FunctionDefinition statement, Catalog catalog, Settings settings) {
    if (statement instanceof Statement.CreateFunction create) {
      create(create, catalog, settings);
    } else if (statement instanceof Statement.DropFunction drop) {
      catalog.pathOf(drop.name());
      if (!catalog.functions().drop(drop.name().parts(), scope(drop.temporary(), drop.system()))
          && drop.mustExist()) {
        throw drop.name()
            .place()
            .refuse(
                "There is no such function named '%s'. Repeat TEMPORARY and SYSTEM as in its CREATE, or add IF EXISTS."
                    .formatted(drop.name()));
      }
    } else {
      catalog.functions().jars().add(((Statement.AddJar) statement).path());
    }
  }

  private static void create(Statement.CreateFunction create, Catalog catalog, Settings settings) {
    UserFunctions functions = catalog.functions();
    List<String> name = create.name().parts();
    catalog.existingDatabase(
        new Name(List.of(catalog.pathOf(create.name()).database()), create.name().place()));
    Scope scope = scope(create.temporary(), create.system());
    if (create.ifExists() == Statement.IfExists.KEEP && functions.contains(name, scope)) {
      return;
    }
    List<String> jars = new ArrayList<>(create.jars());
    Arrays.stream(settings.get(Settings.JARS, "").split(";", -1))
        .map(String::strip)
        .filter(jar -> !jar.isEmpty())
        .forEach(jars::add);
    UserDefinedFunction function =
        UserFunctions.instantiate(functions.jars().load(create.className(), jars));
    if (create.ifExists() == Statement.IfExists.REPLACE) {
      functions.drop(name, scope);
    }
    functions.register(name, function, scope);
  }

  private static Scope scope(boolean temporary, boolean system) {
    return system ? Scope.SYSTEM : temporary ? Scope.TEMPORARY : Scope.PERMANENT;
  }
}
