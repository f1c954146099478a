import System.Exit (die)
import Text.Read (readMaybe)

main :: IO ()
main = do
  line <- getLine
  case mapM readMaybe (words line) of
    Just [first, second] -> print (first + second :: Integer)
    _ -> die "expected two numbers"
