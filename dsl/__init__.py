"""From a writer's bytes to a syntax tree. Lark's trees and tokens never leave this package."""
